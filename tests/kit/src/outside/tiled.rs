//! A Tiled map with a little of everything, in each of its formats.

pub(super) const XML: &str = r##"<map orientation="isometric" width="3" height="2" tilewidth="8" tileheight="4" backgroundcolor="#102030" parallaxoriginx="5">
 <tileset firstgid="1" name="a" tilewidth="8" tileheight="8" margin="0" spacing="0">
  <tileoffset x="1" y="2"/><grid orientation="isometric" width="8" height="4"/><image source="tiles.png" trans="ff0000"/>
  <tile id="0" type="lava" probability="0.5">
   <animation><frame tileid="1" duration="90"/><frame tileid="2" duration="10"/></animation>
   <objectgroup><object x="1" y="1" width="2" height="3" rotation="10"><ellipse/></object></objectgroup>
   <properties><property name="cost" type="int" value="2"/><property name="tint" type="color" value="#ff112233"/></properties>
  </tile>
  <wangsets><wangset><wangcolor name="land"/><wangtile tileid="1" wangid="0,1,0,1,0,0,0,0"/></wangset></wangsets>
 </tileset>
 <tileset firstgid="4" source="rocks.tsx"/>
 <group id="1" offsetx="3" opacity="0.5" parallaxx="0.5">
  <layer id="2" name="solid" width="3" height="2"><data encoding="csv">1,4,2,3,2147483649,0</data></layer>
  <imagelayer id="3" repeatx="1"><image source="tiles.png"/></imagelayer>
 </group>
 <objectgroup id="4">
  <object id="1" gid="1" x="4" y="9" width="16" height="8" rotation="30"/>
  <object id="2" type="solid" x="1" y="2"><polyline points="0,0 5,1 7,9"/></object>
  <object id="3" x="1" y="2" width="4" height="6"><properties><property name="next" type="object" value="1"/></properties></object>
  <object id="4" template="thing.tx" x="3" y="3"/>
  <object id="5" name="sign" x="1" y="2" width="40" height="9"><text pixelsize="12" wrap="1" color="#ff0000" halign="center">Hi</text></object>
  <object id="6" name="door" type="door" x="1" y="2"><point/><properties><property name="word" value="open"/></properties></object>
 </objectgroup>
</map>"##;

pub(super) const TILE_SET: &str = r#"<tileset name="rocks" tilewidth="8" tileheight="8" objectalignment="center">
 <image source="tiles.png"/>
 <tile id="1"><properties><property name="one_way" type="bool" value="true"/></properties></tile>
</tileset>"#;

pub(super) const TEMPLATE: &str = r#"<template>
 <tileset firstgid="1" source="rocks.tsx"/>
 <object name="thing" type="crate" gid="2" width="8" height="8"><properties><property name="mass" type="float" value="2.5"/></properties></object>
</template>"#;

pub(super) const JSON: &str = r#"{
 "type": "map", "orientation": "hexagonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "hexsidelength": 4,
 "tilesets": [{ "firstgid": 1, "name": "a", "tiles": [{ "id": 3, "image": "tiles.png", "x": 8, "width": 8, "height": 6 }] }],
 "layers": [
  { "type": "tilelayer", "id": 1, "encoding": "base64", "chunks": [{ "x": -16, "y": 0, "width": 2, "height": 1, "data": "BAAAAAQAACA=" }] },
  { "type": "objectgroup", "id": 2, "offsety": 7, "objects": [
   { "id": 1, "gid": 4, "x": 1, "y": 2, "width": 3, "height": 4, "properties": [{ "name": "solid", "type": "bool", "value": true }] },
   { "id": 2, "x": 1, "y": 2, "width": 3, "height": 3, "ellipse": true },
   { "id": 3, "x": 1, "y": 2, "polygon": [{ "x": 0, "y": 0 }, { "x": 9, "y": 1 }, { "x": 2, "y": 8 }] }
  ] }
 ]
}"#;
