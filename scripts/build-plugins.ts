import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import type { Plugin } from 'rolldown';

const LAZY = '\0lazy:';

/** commander loads `node:child_process` at once, at 2 ms, for a feature that steerlog never uses. */
export const lazyBuiltins: Plugin = {
  name: 'lazy-builtins',
  resolveId: {
    filter: { id: /^node:(?:child_process|process)$/ },
    handler: (name, importer = '') => (/node_modules.commander/.test(importer) ? LAZY + name : null),
  },
  load: {
    filter: { id: new RegExp(`^${LAZY}`) },
    handler: (id) =>
      id.endsWith(':process')
        ? 'module.exports = process'
        : `module.exports = new Proxy({}, { get: (_, key) => process.getBuiltinModule('${id.slice(LAZY.length)}')[key] })`,
  },
};

/** Trained tables go into a file of bytes. In the code they would be read twice, and decoded on every run. */
export const weightsAsFile: Plugin = {
  name: 'weights-as-file',
  load: {
    filter: { id: /(?:weights|trained)\.json$/ },
    handler(path) {
      const fileName = `${basename(path, '.json')}.bin`;
      let source = Buffer.alloc(0);
      const model = readFileSync(path, 'utf8').replace(/(?<="data": ?)"([^"]*)"/g, (_, base64: string) => {
        // Each table starts where an Int32Array can.
        const padded = Buffer.concat([source, Buffer.alloc(-source.length & 3)]);
        source = Buffer.concat([padded, Buffer.from(base64, 'base64')]);
        return `bytes.subarray(${padded.length}, ${source.length})`;
      });
      this.emitFile({ type: 'asset', fileName, source });
      const code = `import { readFileSync } from 'node:fs';
        const bytes = readFileSync(import.meta.dirname + '/${fileName}');
        export default ${model}`;
      return { code, moduleType: 'js' };
    },
  },
};

const EXPORT_BY_GETTER =
  /Object\.defineProperty\(exports, (["'][\w$]+["']), \{\s+enumerable: true,\s+get: function ?\(\) \{\s+return ([\w$]+);\s+\}\s+\}\);/g;

export const plainCode: Plugin = {
  name: 'plain-code',
  renderChunk: (code) =>
    code
      // No module changes what it has exported, so a call from another file needs no getter.
      .replace(EXPORT_BY_GETTER, 'exports[$1] = $2;')
      // The bundler leaves raw templates as they are. In ASCII, the source needs no decoding and half the memory.
      .replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`),
};
