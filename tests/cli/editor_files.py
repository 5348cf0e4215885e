"""Writes small Tiled maps and LDtk projects."""

import json


def properties(**values):
    """A number of a property that ends in an underscore refers to that object."""
    return "<properties>" + "".join(
        f'<property name="{name.rstrip("_")}" type="{"object" if name[-1] == "_" else "string"}" '
        f'value="{value}"/>' for name, value in values.items()) + "</properties>"


def element(tag, *parts, **attributes):
    text = "".join(f' {name.rstrip("_")}="{value}"' for name, value in attributes.items())
    return f'<{tag}{text}>{"".join(parts)}</{tag}>'


def thing(*parts, **attributes):
    return element("object", *parts, **attributes)


def things(name, *objects, **attributes):
    return element("objectgroup", *objects, name=name, **attributes)


def tiles(name, rows, *parts, **attributes):
    """`rows` has a digit for each tile, or is a list of gids."""
    gids = "".join(rows) if isinstance(rows[0], str) else map(str, rows)
    return element("layer", *parts, element("data", ",".join(gids), encoding="csv"), name=name,
                   **attributes)


def tileset(*parts, **attributes):
    return element("tileset", *parts, **{"firstgid": 1, "name": "t", **attributes})


def tiled(width, height, *parts, **attributes):
    return element("map", *parts, width=width, height=height,
                   **{"tilewidth": 10, "tileheight": 10, **attributes})


def entity(kind, iid, x, y, **fields):
    return {"__identifier": kind, "iid": iid, "__grid": [x, y], "px": [8 * x + 4, 8 * y + 8],
            "__pivot": [0.5, 1], "width": 8, "height": 8,
            "fieldInstances": [{"__identifier": name, "__value": value}
                               for name, value in fields.items()]}


def level(name, rows, x=0, y=0, depth=0, entities=(), more=()):
    def grid(layer, cells):
        return {"__identifier": layer, "__type": "IntGrid", "__gridSize": 8,
                "__cWid": len(cells[0]), "__cHei": len(cells),
                "intGridCsv": list(map(int, "".join(cells)))}

    return {"identifier": name, "worldX": 8 * x, "worldY": 8 * y, "worldDepth": depth,
            "pxWid": 8 * len(rows[0]), "pxHei": 8 * len(rows), "layerInstances": [
                {"__identifier": "Things", "__type": "Entities", "__gridSize": 8,
                 "__cWid": len(rows[0]), "__cHei": len(rows), "entityInstances": list(entities)},
                grid("Collisions", rows), *(grid(*each) for each in more)]}


def project(*levels, **more):
    values = [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "mud"}]
    return json.dumps({"defs": {"layers": [{"identifier": "Collisions", "intGridValues": values}]},
                       "levels": levels, **more})
