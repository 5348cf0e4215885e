// pathbake bake maps/town.map -o town.pbt && node bridge.js
import { readFileSync } from "node:fs";
import { LiveMap, Table } from "pathbake";

const town = new LiveMap(new Table(readFileSync("town.pbt")));
const from = town.layout.site(109, 101), to = town.layout.site(118, 101);
console.log(town.path(from, to).cost); // 9, over the south bridge
town.fill({ x: 114, y: 100, height: 3 }); // shuts it
const { cost, sites } = town.path(from, to, { turns: true });
console.log(cost, sites.map((site) => town.layout.cell(site)));
