/** The one rule of exact arithmetic that the linter has no built-in check for. */
const message = '`**` gives different bits on different versions of Node. Multiply, or shift.';

export default {
  meta: { name: 'teeming' },
  rules: {
    'no-power': {
      create(context) {
        const check = (node) => node.operator.startsWith('**') && context.report({ node, message });
        return { BinaryExpression: check, AssignmentExpression: check };
      },
    },
  },
};
