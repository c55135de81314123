export const POLICY_NAMES = ['blend', 'history', 'impact', 'cluster'] as const;
