import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default [
  js.configs.recommended,
  ...typescript.configs.recommendedTypeChecked.map((config) => ({...config, files: ['src/**/*.{ts,tsx}']})),
  {
    files: ['src/**/*.{ts,tsx}'],
    languageOptions: {parserOptions: {projectService: true}},
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      // Users' text only ever becomes a text node or an attribute's value.
      'no-restricted-syntax': [
        'error',
        'JSXAttribute[name.name="dangerouslySetInnerHTML"]',
        'MemberExpression[property.name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]',
      ],
    },
  },
  {files: ['*.mjs'], languageOptions: {globals: {process: 'readonly'}}},
  {rules: {eqeqeq: 'error'}},
];
