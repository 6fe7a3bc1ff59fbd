//! A small LDtk project, and the parts to change it with. Its grid has 8 pixels.

use serde_json::{Value, json};

/// Where the layers of the first level lie in [`project`].
pub const ENTITIES: &str = "/levels/0/layerInstances/0";
pub const DECOR: &str = "/levels/0/layerInstances/1";
pub const GROUND: &str = "/levels/0/layerInstances/2";

pub fn field(name: &str, kind: &str, value: Value) -> Value {
    json!({ "__identifier": name, "__type": kind, "__value": value })
}

/// It is 8 × 8 pixels, with its pivot at the bottom middle.
pub fn bat(iid: &str, pivot: [i32; 2], fields: &[Value]) -> Value {
    json!({ "__identifier": "GiantBat", "iid": iid, "defUid": 20, "px": pivot, "width": 8, "height": 8, "fieldInstances": fields })
}

/// The tile with this number in `tiles.png`.
pub fn tile(number: u32, corner: [i32; 2], flips: u8) -> Value {
    json!({ "px": corner, "src": [8 * number, 0], "f": flips, "t": number, "a": 1 })
}

fn layer(name: &str, kind: &str, uid: u32, content: Value) -> Value {
    let mut layer =
        json!({ "__identifier": name, "__type": kind, "layerDefUid": uid, "__cWid": 4, "__cHei": 2, "__gridSize": 8 });
    layer.as_object_mut().unwrap().extend(content.as_object().unwrap().clone());
    layer
}

fn level(name: &str, uid: u32, layers: Value) -> Value {
    json!({
        "identifier": name, "uid": uid, "iid": format!("level {uid}"), "pxWid": 32, "pxHei": 16, "__bgColor": "#202020",
        "layerInstances": layers,
    })
}

/// Two levels of 4 × 2 cells. `Cave` has two bats, three tiles of decor and a floor; `Attic` has one bat.
pub fn project() -> Value {
    let fields = [field("MaxHealth", "Int", json!(3)), field("friend", "EntityRef", json!({ "entityIid": "b" }))];
    let bats = json!({ "entityInstances": [bat("a", [20, 8], &fields), bat("b", [28, 8], &[])] });
    let decor =
        json!({ "__tilesetDefUid": 10, "gridTiles": [tile(2, [0, 0], 0), tile(1, [0, 0], 1), tile(1, [8, 0], 0)] });
    let floor = [tile(0, [0, 8], 0), tile(0, [8, 8], 0)];
    let ground = json!({ "__tilesetDefUid": 10, "intGridCsv": [0, 0, 0, 0, 1, 1, 2, 0], "autoLayerTiles": floor });
    let cave = json!([
        layer("Actors", "Entities", 1, bats),
        layer("Decor", "Tiles", 2, decor),
        layer("Collisions", "IntGrid", 3, ground)
    ]);
    let attic = json!([layer("Actors", "Entities", 1, json!({ "entityInstances": [bat("c", [4, 8], &[])] }))]);
    let values = json!([
        { "value": 1, "identifier": "dirt", "color": "#804000" },
        { "value": 2, "identifier": "ladder", "color": "#ffff00" },
    ]);
    let tileset = json!({
        "uid": 10, "identifier": "Rocks", "relPath": "tiles.png", "pxWid": 24, "tileGridSize": 8, "spacing": 0, "padding": 0,
        "enumTags": [{ "enumValueId": "Angry", "tileIds": [2] }], "customData": [{ "tileId": 1, "data": "moss" }],
    });
    let bat = json!({
        "uid": 20, "width": 8, "height": 8, "pivotX": 0.5, "pivotY": 1, "color": "#ff00ff", "renderMode": "Rectangle",
        "tileRenderMode": "FitInside", "tags": ["Enemy"],
    });
    json!({
        "jsonVersion": "1.5.3",
        "defs": {
            "layers": [{ "uid": 1 }, { "uid": 2 }, { "uid": 3, "intGridValues": values, "autoRuleGroups": [{}] }],
            "entities": [bat],
            "tilesets": [tileset],
            "enums": [{ "uid": 30, "identifier": "Mood", "values": [{ "id": "Calm" }, { "id": "Angry" }] }],
        },
        "levels": [level("Cave", 100, cave), level("Attic", 101, attic)],
    })
}
