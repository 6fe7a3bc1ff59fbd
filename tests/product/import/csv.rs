//! CSV files as spreadsheets save them.

use crate::folder::Folder;

const TABLE: &str = "data/items.table.toml";
const RECORD: &str = "data/items.record.toml";

#[track_caller]
fn rows(csv: impl AsRef<[u8]>, said: &[&str]) -> String {
    let folder = Folder::with(&[]);
    folder.imports("Items.CSV", csv, said);
    folder.at(TABLE, "rows")
}

#[test]
fn each_column_is_a_field_of_the_type_that_its_cells_fit() {
    let folder = Folder::with(&[]);
    let csv = "ID,Max HP,weight,rare,tint,code,record\nsword,10,2,TRUE,#ff0000,007,\"a, \"\"b\"\"\"\nBig Axe,,2.5,false,,12,\n";
    let json = folder.imports("items.csv", csv, &["`007` in line 2, column `code`, is no number"]);
    assert_eq!((&json["kind"], &json["rows"], &json["columns"]), (&"table".into(), &2.into(), &6.into()));
    let fields = &folder.documents().records[RECORD].fields;
    let types = Vec::from_iter(fields.iter().map(|(id, field)| format!("{id}: {}", field.ty)));
    assert_eq!(types, ["max_hp: int", "weight: float", "rare: bool", "tint: color", "code: text", "record_2: text"]);
    assert_eq!(folder.at(TABLE, "rows.big-axe"), "{ weight = 2.5, rare = false, code = '12' }");
    assert_eq!(folder.at(TABLE, "rows.sword.record_2"), "'a, 'b''");
}

#[test]
fn every_way_to_save_a_sheet_gives_the_same_table() {
    let plain = "name,cost,rare\nÉpée,1234.5,TRUE\nAxe,-2,FALSE\n";
    let expected =
        "{ 'épée' = { name = 'Épée', cost = 1234.5, rare = true }, axe = { name = 'Axe', cost = -2, rare = false } }";
    let utf_16 =
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(rows(utf_16, &[]), expected);
    for csv in [
        plain,
        &format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r").trim_end(),
        "name;cost;rare\nÉpée;1.234,50;WAHR\nAxe;-2,00;FALSCH\n",
        "name,cost,rare\nÉpée,\"$1,234.50\",TRUE\nAxe,($2.00),FALSE\n",
        "sep=|\nname|cost|rare\nÉpée|1\u{202f}234,5|VRAI\nAxe|−2|FAUX\n",
        "\"name\",\"cost\",\"rare\",,\n\"Épée\",\"1,234.50\",true,,\n,,,,\n\n Axe , -2E+00 ,false\n,,,,\n",
    ] {
        assert_eq!(rows(csv, &[]), expected, "{csv}");
    }
    let said = ["line 1 is left out: line 4 is taken to name the columns", "line 2 is left out"];
    assert_eq!(rows(format!("Shop,,\nSaved,today\n\n{plain}"), &said), expected);
}

#[test]
fn columns_with_nearly_one_name_keep_their_fields_in_a_second_import() {
    let folder = Folder::with(&[]);
    let import = || {
        folder.imports("items.csv", "id,MaxHp,_{MaxHp\nbat,1,2\n", &[]);
        [folder.at(RECORD, "fields"), folder.at(TABLE, "rows.bat")]
    };
    assert_eq!(import(), import());
}

#[test]
fn rows_without_ids_are_named_by_their_first_cells() {
    let expected = "{ ann = { who = 'Ann', says = '''\nHi;\nyou''' }, ann-2 = { who = 'Ann' } }";
    assert_eq!(rows(",who,says\r\n0,Ann,\"Hi;\r\nyou\"\r\n1,Ann,\r\n", &["column A is left out"]), expected);
    assert_eq!(rows("chance\n50%\n", &[]), "{ 50 = { chance = 0.5 } }");
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_line() {
    let folder = Folder::with(&[]);
    for (csv, said) in [
        (&b"a,b\nx,\"1,234\"\n"[..], "`1,234` in line 2, column `b`, may have thousands or a fraction"),
        (b"a,b\nx,y\n\nx,\"open\ny,z\n", "line 4 has a quote that is never closed"),
        (b"a,b\nx,y\nx,y\nx,y,z\n", "line 4 has more cells than line 1 names"),
        (b"id,b\nx,1\nx,2\n", "`x` in line 3, column `id`, is the id of line 2 too"),
        (b"id,b\n,1\n", "line 2 has no id"),
        (b"1,2\n3,4\n", "line 1 has only numbers"),
        (b"a,b\ncaf\xe9,1\n", "line 2 is not UTF-8 text"),
        (b",,\n", "this file is empty"),
    ] {
        folder.refuses("items.csv", csv, &[said]);
    }
    assert_eq!(rows("a;b\n1,234;0,5\n", &[]), "{ 1-234 = { a = 1.234, b = 0.5 } }");
}

#[test]
fn a_table_has_256_columns_at_most() {
    let header = |count| Vec::from_iter((0..count).map(|index| format!("c{index}"))).join(",");
    let folder = Folder::with(&[]);
    folder.refuses("items.csv", header(257), &["256 columns"]);
    assert_eq!(folder.imports("items.csv", header(256), &[])["columns"], 256);
}

#[test]
fn fields_keep_the_types_that_the_designer_has_given_them() {
    let folder = Folder::with(&[("kind.enum.toml", "id = 'kind'\nvalues = ['ice', 'red-hot']")]);
    folder.imports("items.csv", "id,kind,cost\na,ice,1\nb,ice,2\n", &[]);
    folder.replace(RECORD, "\"text\"", "\"kind\"");
    folder.write(TABLE, folder.read(TABLE) + "\n[rows.mine]\ncost = 9\n");
    folder.imports("items.csv", "id,kind,cost\nb,Red Hot,2\na,ice,1.5\n", &[]);
    let expected = "{ b = { kind = 'red-hot', cost = 2 }, a = { kind = 'ice', cost = 1.5 }, mine = { cost = 9 } }";
    assert_eq!(folder.at(TABLE, "rows"), expected);
    folder.refuses("items.csv", "id,kind,cost\na,mud,1\n", &["`mud` in line 2, column `kind`, is no kind"]);
    folder.refuses("items.csv", "id,kind\na,ice\n", &["items.table.toml would have this mistake", "`cost`"]);
}

#[test]
fn a_record_with_the_files_name_says_what_the_columns_are() {
    let fields = "fields = { next = { type = 'list<row<items>>' }, at = { type = 'vec2' }, sold = { type = 'bool' } }";
    let folder = Folder::with(&[("own.record.toml", &format!("id = 'items'\n{fields}"))]);
    folder.imports(
        "items.csv",
        "id,Next,At,Sold,Remark\na,a; Big B,\"1, 2.5\",yes,hm\nBig B,,,,\n",
        &["`Remark` is left out"],
    );
    assert_eq!(folder.at(TABLE, "rows.a"), "{ next = ['a', 'big-b'], at = [1, 2.5], sold = true }");
    assert!(!folder.path(RECORD).exists());
}
