//! Tiled maps, in XML and in JSON.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::json;
use spindle_test_kit::outside;

use super::*;

const SCENE: &str = "scenes/cave.scene.toml";
const GROUND: &str = "tiles/cave-ground.tilemap.toml";
const SET: &str = "tiles/rocks.tileset.toml";
const GRID: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;
const MAGENTA: [u8; 4] = [255, 0, 255, 255];

fn png() -> Vec<u8> {
    outside::png([64, 32], MAGENTA)
}

fn tileset(content: &str) -> String {
    format!(r#"<tileset name="Rocks" tilewidth="16" tileheight="16"><image source="..\Rocks.PNG"/>{content}</tileset>"#)
}

/// A project, and outside it a tileset of eight tiles that also has this content.
fn folder(content: &str) -> Folder {
    let folder = Folder::with(&[]);
    folder.outside("Rocks.PNG", png()).outside("sets/rocks.tsx", tileset(content));
    folder
}

fn map_on(grid: &str, content: &str) -> String {
    let head = r#"<?xml version="1.0"?><map width="3" height="2""#;
    format!(r#"{head} {grid}><tileset firstgid="1" source="sets/rocks.tsx"/>{content}</map>"#)
}

fn map(content: &str) -> String {
    map_on(GRID, content)
}

fn layer(data: &str) -> String {
    format!(r#"<layer id="1" name="Ground" width="3" height="2">{data}</layer>"#)
}

fn csv(cells: &str) -> String {
    layer(&format!("<data encoding=\"csv\">\n{cells}\n</data>"))
}

fn objects(objects: &str) -> String {
    format!(r#"<objectgroup id="2" name="Things">{objects}</objectgroup>"#)
}

fn json_map(layers: Json) -> String {
    let sets = json!([{ "firstgid": 1, "source": "sets/rocks.tsx" }]);
    json!({ "type": "map", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "tilesets": sets, "layers": layers }).to_string()
}

fn packed(bytes: &[u8], compression: &str) -> String {
    STANDARD.encode(match compression {
        "zlib" => {
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "gzip" => {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        }
        "zstd" => ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest),
        _ => bytes.to_vec(),
    })
}

fn base64(bytes: &[u8], compression: &str) -> String {
    layer(&format!(
        "<data encoding=\"base64\" compression=\"{compression}\">\n {}\n</data>",
        packed(bytes, compression)
    ))
}

impl Folder {
    /// Some values of an object of the scene.
    fn object<const N: usize>(&self, id: &str, keys: [&str; N]) -> [String; N] {
        keys.map(|key| self.at(SCENE, &format!("objects.{id}.{key}")))
    }
}

#[test]
fn every_encoding_of_both_formats_gives_the_same_cells() {
    let ids = [1, 0, 0x8000_0002, 0, 0x6000_0008_u32, 3];
    let bytes = ids.map(u32::to_le_bytes).concat();
    let in_json = |data: Json, compression: &str| {
        let encoding = if data.is_string() { "base64" } else { "csv" };
        json_map(
            json!([{ "type": "tilelayer", "name": "Ground", "width": 3, "height": 2, "data": data, "encoding": encoding, "compression": compression }]),
        )
    };
    let elements = ids.map(|id| if id == 0 { "<tile/>".into() } else { format!("<tile gid=\"{id}\"/>") }).concat();
    let mut files = vec![
        ("cave.tmx", map(&csv(&ids.map(|id| id.to_string()).join(",")))),
        ("CAVE.TMX", map(&layer(&format!("<data>{elements}</data>")))),
        ("cave.json", in_json(json!(ids), "")),
    ];
    for compression in ["", "zlib", "gzip", "zstd"] {
        files.push(("cave.tmx", map(&base64(&bytes, compression))));
        files.push(("cave.tmj", in_json(packed(&bytes, compression).into(), compression)));
    }
    for (file, text) in files {
        let folder = folder("");
        let told = folder.imports(file, &text, &[]);
        let counts = ["kind", "orientation", "tiles", "objects", "scenes", "notes"].map(|key| told[key].clone());
        assert_eq!(Json::from(counts), json!(["tiled", "orthogonal", 4, 0, ["cave"], []]), "{text}");
        assert_eq!(folder.at(GROUND, "rows"), "{ 0 = '  0   .  1x', 1 = '  . 7dy   2' }", "{text}");
    }
}

#[test]
fn an_infinite_map_keeps_its_cells_where_they_are_and_opens_on_them() {
    let chunks = r#"<data encoding="csv"><chunk x="-32" y="-2" width="2" height="1">1,2</chunk><chunk x="-16" y="0" width="1" height="2">0,3</chunk></data>"#;
    let folder = folder("");
    assert_eq!(folder.imports("cave.tmx", map(&layer(chunks)), &[])["tiles"], 3);
    assert_eq!(folder.at(GROUND, "rows.-2"), "'@-32   0   1'");
    assert_eq!(folder.object("camera", ["position", "camera.zoom"]), ["[-376, 0]", "3"]);
}

#[test]
fn each_grid_keeps_its_measures_and_an_isometric_one_projects_its_objects() {
    let folder = folder("");
    let hexagons = r#"orientation="hexagonal" tilewidth="15" tileheight="13" hexsidelength="6" staggeraxis="x" staggerindex="even""#;
    folder.imports("cave.tmx", map_on(hexagons, &csv("536870913,268435457,0,0,0,0")), &[]);
    let keys = ["grid", "cell_size", "stagger", "hex_side", "rows.0"].map(|key| folder.at(GROUND, key));
    assert_eq!(keys, ["'hexagonal'", "[14, 12]", "'even_columns'", "6", "' 0s  0t'"]);

    let things = objects(
        r#"<object id="1" name="pit" x="16" y="0" width="16" height="16"/><object id="2" name="tree" gid="1" x="32" y="16"/>"#,
    );
    folder.imports(
        "cave.tmx",
        map_on(r#"orientation="isometric" tilewidth="32" tileheight="16""#, &(csv("1,0,0,0,0,0") + &things)),
        &[],
    );
    assert_eq!(folder.object("ground", ["position"]), ["[32, 0]"]);
    assert_eq!(
        folder.object("pit", ["position", "colliders.main.points"]),
        ["[48, 16]", "[[0, -8], [16, 0], [0, 8], [-16, 0]]"]
    );
    assert_eq!(folder.object("tree", ["position"]), ["[48, 16]"]);
}

#[test]
fn a_tileset_brings_its_animations_shapes_properties_and_terrains() {
    let folder = folder(
        r#"<tileoffset x="2" y="-1"/>
        <tile id="0" type="lava" probability="0.5">
          <animation><frame tileid="0" duration="100"/><frame tileid="1" duration="250"/></animation>
          <properties>
            <property name="cost" type="int" value="4"/><property name="say">a &amp; b</property>
            <property name="drop" type="class"><properties><property name="rate" type="float" value="0.5"/></properties></property>
          </properties>
        </tile>
        <tile id="1"><objectgroup><object x="0" y="16"><polygon points="0,0 16,-16 16,0 0,0"/></object><object x="1" y="1"><point/></object></objectgroup></tile>
        <tile id="2"><properties><property name="OneWay" type="bool" value="true"/></properties></tile>
        <wangsets><wangset name="Land" type="corner"><wangcolor name="sea"/><wangcolor name="grass"/><wangtile tileid="3" wangid="0,1,0,2,0,1,0,1"/></wangset></wangsets>"#,
    );
    folder.imports("cave.tmx", map(""), &["a shape of the tile 1 of the tileset `Rocks` is left out: it is a point"]);
    assert_eq!(folder.at(SET, "offset"), "[2, -1]");
    assert_eq!(
        folder.at(SET, "tiles.0"),
        "{ name = 'lava', frames = [{ tile = 0, seconds = 0.1 }, { tile = 1, seconds = 0.25 }], cost = 4, chance = 0.5, \
         properties = { cost = 4, 'drop.rate' = 0.5, say = 'a & b' } }"
    );
    assert_eq!(folder.at(SET, "tiles.1"), "{ shapes = [[[0, 16], [16, 0], [16, 16]]] }");
    assert_eq!(folder.at(SET, "tiles.2.one_way"), "true");
    assert_eq!(folder.at(SET, "tiles.3"), "{ terrain = 'grass', joins = 'e se s' }");
}

#[test]
fn a_collection_an_embedded_image_and_a_transparent_color_become_images() {
    let folder = folder("");
    let sets = format!(
        r#"<tileset firstgid="20" name="Props"><tile id="5" x="8" y="4" width="10" height="12"><image source="Rocks.PNG" trans="ff00ff"/></tile>
        <tile id="9"><image format="png"><data encoding="base64">{}</data></image></tile></tileset>"#,
        STANDARD.encode(png())
    );
    folder.imports(
        "cave.tmx",
        map(&(sets + &csv("25,29,26,1,0,0"))),
        &["tiles that no tileset has, which stay empty: 1"],
    );
    assert_eq!([folder.at(GROUND, "tile_sets"), folder.at(GROUND, "rows.0")], ["['rocks', 'props']", "'1:5 1:9'"]);
    let props = &folder.documents().tile_sets["tiles/props.tileset.toml"];
    let first_pixel = |number| folder.pixels(props.tiles[&number].image.as_ref().unwrap())[0];
    assert_eq!((props.tiles[&5].region, first_pixel(5), first_pixel(9)), (Some([8, 4, 10, 12]), [0; 4], MAGENTA));
}

#[test]
fn what_groups_do_is_worked_into_their_layers() {
    let layers = format!(
        r##"<group id="5" name="Far away" offsetx="10" opacity="0.5" tintcolor="#80ff0000" parallaxx="0.5">
        <imagelayer id="6" name="Sky" offsety="4" opacity="0.5" repeatx="1" visible="0" mode="add"><image source="Rocks.PNG"/></imagelayer>{}</group>{}"##,
        csv("1,1,1,1,1,1").replace("<layer ", r#"<layer mode="overlay" "#),
        objects("")
    );
    let folder = folder("");
    let grid = format!(r##"{GRID} parallaxoriginx="80" backgroundcolor="#102030""##);
    folder.imports("cave.tmx", map_on(&grid, &layers), &["the blend mode `overlay` of the layer `Ground` is left out"]);
    let sky =
        folder.object("sky", ["position", "opacity", "visible", "group", "z", "sprite.endless_x", "sprite.blend"]);
    assert_eq!(sky, ["[210, 4]", "0.25", "false", "'far-away'", "-2", "true", "'add'"]);
    assert_eq!(folder.object("ground", ["tiles.tint", "tiles.parallax", "z"]), ["'#ff000080'", "[0.5, 1]", "-1"]);
    assert_eq!(folder.object("background", ["box.color"]), ["'#102030'"]);
}

#[test]
fn shapes_become_sensors_and_tiles_and_texts_are_shown_where_tiled_shows_them() {
    let folder = folder(
        r#"<tile id="1"><animation><frame tileid="2" duration="100"/><frame tileid="5" duration="100"/></animation></tile>"#,
    );
    let things = objects(
        r##"<object id="1" name="zone" x="10" y="10" width="20" height="10" rotation="90"/>
        <object id="2" name="pond" x="0" y="0" width="8" height="8"><ellipse/><properties><property name="solid" type="bool" value="true"/></properties></object>
        <object id="3" name="knot" x="0" y="0"><polygon points="0,0 8,8 8,0 0,8"/></object>
        <object id="4" name="way" x="5" y="6"><polyline points="0,0 8,8"/></object>
        <object id="5" name="torch" gid="2147483650" x="0" y="32" width="32" height="16"/>
        <object id="6" name="sign" x="0" y="0" width="80" height="20"><text halign="right" bold="1" color="#ff0000">Keep &lt;out&gt;</text></object>"##,
    );
    let said = ["the object `knot` goes without its shape: the polygon crosses", "a text goes without bold"];
    assert_eq!(folder.imports("cave.tmx", map(&things), &said)["objects"], 6);
    let zone = folder.object("zone", ["position", "rotation", "colliders.main"]);
    assert_eq!(zone, ["[5, 20]", "90", "{ shape = 'box', size = [20, 10], sensor = true }"]);
    assert_eq!(folder.object("pond", ["colliders.main"]), ["{ shape = 'circle', radius = 4 }"]);
    assert_eq!(folder.object("way", ["position", "visible", "shape.points"]), ["[5, 6]", "false", "[[0, 0], [8, 8]]"]);
    let torch = folder.object("torch", ["position", "scale", "sprite.region_corner", "animator.autoplay"]);
    assert_eq!(torch, ["[16, 24]", "[-2, 1]", "[32, 0]", "'rocks-tile-1'"]);
    assert_eq!(
        folder.object("sign", ["position", "text.text", "text.color"]),
        ["[80, 0]", "'Keep <out>'", "'#ff0000'"]
    );
}

#[test]
fn a_class_names_an_asset_whose_variables_come_from_the_tile_the_template_and_the_object() {
    let property = |name: &str, value: i32| format!(r#"<property name="{name}" type="int" value="{value}"/>"#);
    let [life, speed] = [property("life", 1), property("Speed", 1)];
    let folder = folder(&format!(r#"<tile id="1" class="Bat"><properties>{life}{speed}</properties></tile>"#));
    let variables = "life.type = 'int'\nspeed.type = 'float'\nprey.type = 'object'\npoints.type = 'list<vec2>'\nloot.type = 'list<text>'";
    folder.write("fly.graph.toml", format!("id = 'fly'\n[variables]\n{variables}"));
    folder.write("bat.object.toml", "id = 'bat'\nbehaviors.fly = {}");
    folder.write("pit.object.toml", "id = 'pit'\ncolliders.hole.sensor = true");
    let loot = json!({ "name": "loot", "type": "list", "value": [{ "type": "string", "value": "gem" }] });
    let object =
        json!({ "gid": 12, "name": "boss", "properties": [{ "name": "Speed", "type": "float", "value": 2.5 }, loot] });
    let template =
        json!({ "type": "template", "tileset": { "firstgid": 11, "source": "rocks.tsx" }, "object": object });
    folder.outside("sets/bat.tj", template.to_string());
    let things = objects(&format!(
        r#"<object id="1" template="sets/bat.tj" x="0" y="16"><properties><property name="prey" type="object" value="2"/>{}</properties></object>
        <object id="2" type="bat" x="1" y="2"><polyline points="0,0 8,0"/></object><object id="3" class="pit" width="40" height="8"/>"#,
        property("mood", 3)
    ));
    folder.imports("cave.tmx", map(&things), &["the fields `mood` are left out"]);
    let boss = folder.object("boss", ["asset", "behaviors.fly.with", "sprite.region_corner"]);
    assert_eq!(boss, ["'bat'", "{ life = 1, speed = 2.5, loot = ['gem'], prey = 'bat' }", "[16, 0]"]);
    assert_eq!(folder.object("bat", ["behaviors.fly.with.points"]), ["[[1, 2], [9, 2]]"]);
    assert_eq!(folder.object("pit", ["position", "colliders.hole.size"]), ["[20, 4]", "[40, 8]"]);
}

#[test]
fn a_map_may_name_one_tileset_twice() {
    let (folder, again) = (folder(""), r#"<tileset firstgid="9" source="sets/rocks.tsx"/>"#);
    folder.imports("cave.tmx", map(&(again.to_owned() + &csv("1,10,0,0,0,0"))), &[]);
    assert_eq!(folder.at(GROUND, "tile_sets"), "['rocks', 'rocks']");
    folder.spindle("check", &[]).ends(0, &[]);
}

#[test]
fn a_hidden_layer_named_collision_holds_a_body() {
    let folder = folder("");
    folder.write(
        "crate.object.toml",
        "id = 'crate'\nbody.kind = 'character'\ncolliders.main.size = [8, 8]\nbehaviors.ear = {}",
    );
    let ear = "id = 'ear'\nnodes.hit = { type = 'on_collision', then.enter = 'say' }\nnodes.say = { type = 'log', from.value = 'hit.other' }";
    folder.write("ear.graph.toml", ear);
    let walls = csv("0,0,0,1,1,1").replace(r#"name="Ground""#, r#"name="Collision" visible="0""#);
    let roof = csv("1,1,1,0,0,0").replace(r#"id="1""#, r#"id="3""#);
    folder.imports("cave.tmx", map(&(walls + &roof + &objects(r#"<object id="1" type="crate" x="24" y="-9"/>"#))), &[]);
    assert_eq!(
        folder.spindle("run", &["--scene", "cave", "--headless", "--ticks", "60"]).ends(0, &[]).lines(),
        ["Collision"]
    );
}

#[test]
fn importing_again_follows_the_artist_and_keeps_the_ids_and_the_designers_edits() {
    let folder = folder("");
    folder.imports(
        "cave.tmx",
        map(&(csv("1,1,1,2,2,2") + &objects(r#"<object id="7" name="start" x="1" y="1"/>"#))),
        &[],
    );
    folder.replace(GROUND, "  1   1   1", "  1   5   1");
    folder.replace(SET, "tile_size", "solid = true\ntile_size");
    let changed =
        csv("1,1,4,2,2,2").replace("Ground", "Floor") + &objects(r#"<object id="7" name="Begin" x="9" y="1"/>"#);
    folder.imports("cave.tmx", map(&changed), &[]);
    assert_eq!(folder.at(GROUND, "rows"), "{ 0 = '  0   0   3', 1 = '  1   5   1' }");
    assert_eq!(folder.object("start", ["name", "position"]), ["'Begin'", "[9, 1]"]);
    folder.imports("other.tmx", map(&changed), &[]);
    assert_eq!((folder.documents().tile_sets.len(), &*folder.at(SET, "solid")), (1, "true"));
}

#[test]
fn early_json_has_its_properties_and_tiles_by_name() {
    let set = json!({
        "firstgid": 1, "name": "Rocks", "image": "Rocks.PNG", "tilewidth": 16, "tileheight": 16, "terrains": [{ "name": "grass" }],
        "tiles": { "1": { "terrain": [0, 0, -1, -1] } }, "tileproperties": { "2": { "solid": "true" } },
    });
    let layers = json!([{ "type": "objectgroup", "name": "Things", "objects": [{ "name": "a", "properties": { "life": "3" } }] }]);
    let text =
        json!({ "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "tilesets": [set], "layers": layers });
    let folder = folder("");
    folder.imports("cave.json", text.to_string(), &["the fields `life` are left out"]);
    assert_eq!([folder.at(SET, "tiles.1.joins"), folder.at(SET, "tiles.2.solid")], ["'n ne e w nw'", "true"]);
}

#[test]
fn a_damaged_unsupported_or_too_large_map_is_named_with_its_cause() {
    let folder = folder("");
    let sized = |width: u32, height: u32| {
        csv("1").replace(r#"width="3" height="2""#, &format!(r#"width="{width}" height="{height}""#))
    };
    for (text, cause) in [
        (map("").replace("rocks.tsx", "gone.tsx"), "gone.tsx: this file cannot be read"),
        (map(&objects(r#"<object template="gone.tx"/>"#)), "gone.tx: this file cannot be read"),
        (map(r#"<imagelayer><image source="sets/rocks.tsx"/></imagelayer>"#), "rocks.tsx"),
        (map("").replace("sets/rocks.tsx", "cave.tmx"), "this is no Tiled tileset"),
        (tileset(""), "this is a Tiled tileset: import a map that uses it"),
        (map("").replace("</map>", "\n<layer>"), "line 2: it ends within `<layer>`"),
        (map(&"<group>".repeat(100_000)), "elements lie more than 64 deep"),
        (map("").replace("orthogonal", "oblique"), "the map is `oblique`"),
        (
            map("").replace(r#"tilewidth="16""#, r#"tilewidth="0""#),
            "has `0` as its `tilewidth`, which must be a whole number from 1",
        ),
        (map(&objects(r#"<object id="4" x="NaN"/>"#)), "the object with the id 4 has `NaN` as its `x`"),
        (map(&csv("1,2,3")), "the layer `Ground` is damaged: its size is for 6 cells, and it has only 3"),
        (map(&csv("1,2,3,4,5,six")), "one of its cells is no tile's number"),
        (map(&base64(&vec![0; 1 << 22], "zlib")), "its size is for 6 cells, and it has more"),
        (map(&base64(&[0; 24], "").replace(r#"n="""#, r#"n="gzip""#)), "the layer `Ground` is damaged"),
        (map(&base64(&[0; 24], "lzma")), "is compressed with `lzma`"),
        (map(&sized(4096, 4096)), "its size is for 16777216 cells"),
        (map(&sized(4096, 4097)), "a layer can have 16777216 at most"),
        (map(&sized(4096, 4096).repeat(5)), "the layers of a map can have 67108864 cells together"),
        (map(&"<group/>".repeat(1001)), "has more than 1000 layers"),
    ] {
        folder.refuses("cave.tmx", text, &[cause]);
    }
    folder.refuses("cave.tmj", "{\"type\": \"map\", ", &["cave.tmj: this is no JSON"]);
    folder.refuses("cave.json", "[1, 2]", &["this is no Tiled map"]);
    folder.imports("cave.tmx", map(&"<group/>".repeat(1000)), &[]);
}
