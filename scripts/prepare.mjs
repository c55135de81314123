// Before packing, and when installing from git: a clean build. A global install from git brings no compiler.
import { build, hasCompiler, installPackages } from './steps.mjs';

if (!hasCompiler()) installPackages();
build();
