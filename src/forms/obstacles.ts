// What may stand between a visitor and the form.
export { findConsentChoice } from './consent.js';
export { findTermsAcceptance } from './terms.js';
