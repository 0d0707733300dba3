'use strict';

const { configs } = require('@eslint/js');

const globals = Object.fromEntries(
  ['Buffer', '__dirname', 'clearTimeout', 'process', 'setTimeout'].map((name) => [name, 'readonly']),
);

module.exports = [
  // These are the input of a JavaScript engine that is timed.
  { ignores: ['tools/speed/'] },
  configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs', globals },
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error', strict: 'error' },
  },
];
