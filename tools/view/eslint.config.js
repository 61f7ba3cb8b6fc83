const names = (list) => Object.fromEntries(list.split(" ").map((name) => [name, "readonly"]));
const errors = (list) => Object.fromEntries(list.split(" ").map((name) => [name, "error"]));

module.exports = [
  {
    languageOptions: {
      sourceType: "script",
      globals: names(
        "document window location history Option URLSearchParams setTimeout clearTimeout " +
          "module require process console",
      ),
    },
    rules: {
      ...errors(
        "no-undef no-unused-vars no-unreachable no-redeclare no-shadow no-dupe-keys no-dupe-class-members " +
          "no-const-assign no-self-assign no-self-compare no-constant-condition no-unsafe-optional-chaining " +
          "no-eval no-implied-eval no-var prefer-const eqeqeq array-callback-return",
      ),
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names from the input must stay text.",
        })),
      ],
      "max-len": ["error", 120],
    },
  },
];
