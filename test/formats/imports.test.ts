import { expect, test } from 'vitest';
import { importsIn } from '../../src/formats/imports/index.ts';
import { keepChange } from '../../src/formats/keep-change.ts';

const listed = (imports) => imports.map(({ specifier, names }) => [specifier, ...names].join(' '));

test.each([
  ['a.ts', 'import a, { type B, c as d, default as e } from \'x\';\nexport { f } from "y"', ['x B c default', 'y f']],
  ['a.js', "const { a, b: c } = require('x');\nconst { d } = require('y').z;\nfoo.require('no');", ['x a b', 'y']],
  ['a.js', "// import 'a'\nconst s = `import 'b'`, t = \"import 'c'\";\nimport 'd'", ['d']],
  ['a.ts', "  a,\n  b,\n} from './x';", ['./x a b']],
  ['a.py', 'import a.b as c, d\nfrom ..e import (f as g,\n  h)\n"""\nimport i\n"""', ['a.b', 'd', '..e f h']],
  ['a.go', 'import (\n\t"fmt"\n\t// "a.com/b"\n\tx "a.com/c"\n)\nvar s = "a.com/d"', ['fmt', 'a.com/c']],
  ['a.rs', 'pub use a::{self, b::{C, D as E}};\nextern crate f;', ['a', 'a::b C D', 'f']],
  ['a.rs', '/* a /* b */\nuse c::D;\n*/\nuse e::F;', ['e F']],
  ['a.js', "export default App\nexport { a } from 'x'", ['x a']],
  ['a.js', "const {a}=\n  require('x')", ['x a']],
  ['a.md', "import 'a'", []],
])('%s: %s', (path, code, expected) => {
  expect(listed(importsIn(path, code))).toEqual(expected);
});

test('an edit keeps only the imports that it changes', () => {
  const change = keepChange(
    'a.ts',
    'edit',
    "import { a, b } from 'x';\nimport 'y';",
    "import { a } from 'x';\nimport 'z';",
  );
  expect([listed(change.imports), listed(change.droppedImports)]).toEqual([['x b', 'y'], ['z']]);
});
