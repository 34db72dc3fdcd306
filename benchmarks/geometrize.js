// geometrizejs as a command, with its defaults: node geometrize.js PHOTO.png SHAPES OUT.png
// It prints the CPU seconds of fitting. NODE_PATH must lead to geometrizejs and pngjs.
const fs = require("fs");
const { Bitmap, ImageRunner, ShapeTypes } = require("geometrizejs");
const { PNG } = require("pngjs");

const [photo, shapes, out] = process.argv.slice(2);
const png = PNG.sync.read(fs.readFileSync(photo));
const before = process.cpuUsage();
const runner = new ImageRunner(Bitmap.createFromByteArray(png.width, png.height, png.data));
const options = {
  shapeTypes: [ShapeTypes.TRIANGLE],
  candidateShapesPerStep: 50,
  shapeMutationsPerStep: 100,
  alpha: 128,
};
for (let shape = 0; shape < Number(shapes); shape++) runner.step(options);
const { user, system } = process.cpuUsage(before);
png.data = Buffer.from(runner.getImageData().getBytes().b);
fs.writeFileSync(out, PNG.sync.write(png, { colorType: 2 }));
console.log((user + system) / 1e6);
