//! The nodes about lists, maps, records, enums and tables. A change makes a whole new value, and puts it in its place.

use std::cmp::Ordering;

use super::flow::Frame;
use super::value::Val::{self, Bool, Float, Int, List, Map, Record, Text, Vec2, Word};
use super::{Evaluator, Node, Walk, random, unknown};
use crate::project::Keys;
use crate::types::{Shapes, Ty};

impl Val {
    /// What `for_each` gives in a round.
    pub(super) fn entry(&self, index: usize) -> Option<Vec<(&'static str, Self)>> {
        match self {
            List(_, items) => items.get(index).map(|item| vec![("item", item.clone())]),
            Map(.., pairs) => pairs.get(index).map(|(key, value)| vec![("key", key.clone()), ("value", value.clone())]),
            _ => None,
        }
    }

    /// The item at an index, the value at a key, or the field of a name.
    pub(super) fn part(&mut self, key: &Self) -> Option<&mut Self> {
        match self {
            List(_, items) => items.get_mut(usize::try_from(key.int()).ok()?),
            Map(.., pairs) => pairs.iter_mut().find(|(it, _)| it.matches(key)).map(|(_, value)| value),
            Record(_, fields) => fields.iter_mut().find(|(it, _)| it == key.text()).map(|(_, value)| value),
            _ => None,
        }
    }
}

impl Shapes {
    /// NaN comes after all numbers.
    fn order(&self, a: &Val, b: &Val) -> Ordering {
        match (a, b) {
            (Bool(a), Bool(b)) => a.cmp(b),
            (Int(a), Int(b)) => a.cmp(b),
            (Float(a), Float(b)) => a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan())),
            (Vec2(a), Vec2(b)) => self.order(&Float(a[0]), &Float(b[0])).then(self.order(&Float(a[1]), &Float(b[1]))),
            (Record(_, a), Record(_, b)) => {
                a.iter().zip(b).fold(Ordering::Equal, |order, (a, b)| order.then(self.order(&a.1, &b.1)))
            }
            (Word(Ty::Enum(id), _), _) => {
                let index = |value: &Val| self.enums[id].iter().position(|it| it == value.text());
                index(a).cmp(&index(b))
            }
            _ => a.text().cmp(b.text()),
        }
    }
}

impl<'a> Evaluator<'a> {
    /// The list or map that a node is about, if it is such a node.
    pub(super) fn collection(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>) -> Walk<Option<Val>> {
        let is_it = |name: &&str| ["list", "map"].contains(name) || (node.kind == "list_concat" && *name == "a");
        let mut names = node.spec.inputs.iter().filter(|it| it.ty.is_none()).map(|it| it.name).filter(is_it).peekable();
        if names.peek().is_none() || !node.spec.signatures.is_empty() {
            return Ok(None);
        }
        let wired = names.find(|name| self.source(frame, node, name).is_some());
        wired.map_or_else(|| unknown("an input without a type"), |name| self.input(flow, frame, node, name).map(Some))
    }

    /// The inputs after the collection.
    fn others(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, collection: &Val) -> Walk<Vec<Val>> {
        node.spec.inputs[1..]
            .iter()
            .map(|it| self.typed(flow, frame, node, it.name, &collection.ty().of_port(node.kind, it)))
            .collect()
    }

    /// An output of such a node that has no flow ports, and none for any other node.
    pub(super) fn collection_value(
        &mut self,
        flow: usize,
        frame: &Frame<'a>,
        node: Node<'a>,
        output: &str,
    ) -> Walk<Option<Val>> {
        let Some(mut collection) = self.collection(flow, frame, node)? else {
            return self.data_value(flow, frame, node, output);
        };
        let others = self.others(flow, frame, node, &collection)?;
        let blank = self.shapes.blank(&collection.ty().of_port(node.kind, &node.spec.outputs[0]));
        let (items, keys): (Vec<_>, Vec<_>) = match &collection {
            Map(.., pairs) => pairs.iter().map(|(key, value)| (value.clone(), key.clone())).unzip(),
            List(_, items) => (items.clone(), items.clone()),
            _ => unreachable!("it compiles"),
        };
        let find = |wanted: &Val| keys.iter().position(|it| it.matches(wanted));
        let list = |items: Vec<Val>| {
            if let List(ty, _) = &blank { List(ty.clone(), items) } else { unreachable!("it gives a list") }
        };
        Ok(Some(match (node.kind, &others[..]) {
            ("list_length" | "map_length", _) => Int(items.len() as i64),
            ("list_is_empty", _) => Bool(items.is_empty()),
            ("list_get" | "map_get", [key]) => collection.part(key).cloned().unwrap_or(blank),
            ("map_get_or", [key, fallback]) => collection.part(key).map_or(fallback, |it| it).clone(),
            ("list_first", _) => items.first().cloned().unwrap_or(blank),
            ("list_last", _) => items.last().cloned().unwrap_or(blank),
            ("list_contains" | "map_has", [item]) => Bool(find(item).is_some()),
            ("list_index_of", [item]) => Int(find(item).map_or(-1, |it| it as i64)),
            ("list_slice", [start, end]) => list(
                (0..).zip(items).filter(|(it, _)| (start.int()..end.int()).contains(it)).map(|(_, it)| it).collect(),
            ),
            ("list_concat", [List(_, more)]) => list([&items[..], more].concat()),
            ("join", [separator]) => Text(Vec::from_iter(items.iter().map(|it| self.show(it))).join(separator.text())),
            ("map_keys", _) => list(keys),
            ("map_values", _) => list(items),
            _ => return unknown(node.kind),
        }))
    }

    fn data_value(&mut self, flow: usize, frame: &Frame<'a>, node: Node<'a>, output: &str) -> Walk<Option<Val>> {
        let (shapes, setting) = (self.shapes, node.spec.settings.first().map_or("", |it| node.table.text(it.name)));
        let (ty, words): (_, Vec<&str>) = match node.kind {
            "enum_values" | "enum_to_int" | "enum_from_int" => {
                (shapes.parse(setting), shapes.enums[setting].iter().map(String::as_str).collect())
            }
            "get_row" | "table_rows" | "find_row" => {
                (Ty::Row(setting.into()), shapes.tables[setting].entries("rows").map(|(id, _)| id).collect())
            }
            "make_record" | "split_record" | "make_list" => (shapes.parse(setting), Vec::new()),
            _ => return Ok(None),
        };
        let word = |word: Option<&&str>| word.map_or_else(|| shapes.blank(&ty), |&it| Word(ty.clone(), it.into()));
        let field = |mut record: Val| record.part(&Text(output.into())).cloned().unwrap_or(record);
        Ok(Some(match node.kind {
            "enum_values" | "table_rows" => List(ty.clone(), words.iter().map(Some).map(word).collect()),
            "enum_to_int" => {
                let value = self.typed(flow, frame, node, "value", &ty)?;
                Int(words.iter().take_while(|&&it| it != value.text()).count() as i64)
            }
            "enum_from_int" => word(words.get(self.port(flow, frame, node, "index")?.int() as usize)),
            "find_row" => {
                let id = self.port(flow, frame, node, "id")?;
                let row = words.iter().find(|&&it| it == id.text());
                if output == "found" { Bool(row.is_some()) } else { word(row) }
            }
            "get_row" => {
                let (ty, record) = shapes.row(setting, self.typed(flow, frame, node, "row", &ty)?.text());
                field(record.unwrap_or_else(|| shapes.blank(&ty)))
            }
            "split_record" => field(self.typed(flow, frame, node, "record", &ty)?),
            "make_record" => Record(setting.into(), self.arguments(flow, frame, node, &shapes.records[setting])?),
            _ => {
                let count = node.table.entries("from").chain(node.table.entries("with")).count();
                let items =
                    (0..count).map(|it| self.input(flow, frame, node, &it.to_string())).collect::<Walk<Vec<_>>>()?;
                let ty = if setting.is_empty() { items.first().map(Val::ty) } else { Some(ty) };
                let Some(ty) = ty.filter(|ty| items.iter().all(|it| it.ty() == *ty)) else {
                    return unknown("an input without a type");
                };
                List(ty, items)
            }
        }))
    }

    pub(super) fn type_of_collection_output(
        &mut self,
        flow: usize,
        frame: &Frame<'a>,
        node: Node<'a>,
        output: &str,
    ) -> Walk<Ty> {
        let port = node.spec.outputs.iter().find(|it| it.name == output);
        match self.collection(flow, frame, node)?.zip(port) {
            Some(_) if (node.kind, output) == ("list_transform", "result") => {
                Ok(self.input(flow, frame, node, "value")?.ty().list())
            }
            Some((collection, port)) => Ok(collection.ty().of_port(node.kind, port)),
            None => unknown(node.kind),
        }
    }

    /// Puts a value where a node's first input is wired from, if all the way there exists.
    fn put_back(&mut self, flow: usize, frame: &mut Frame<'a>, mut node: Node<'a>, value: Val) -> Walk {
        let mut keys = Vec::new();
        while node.kind != "get_variable" {
            let (source, output) =
                self.source(frame, node, node.spec.inputs[0].name).expect("it is wired from a place");
            if source.kind == "expression" {
                return unknown("a place in an expression");
            }
            match self.collection(flow, frame, source)? {
                Some(collection) => keys.extend(self.others(flow, frame, source, &collection)?),
                None => keys.extend((source.kind == "split_record").then(|| Text(output.into()))),
            }
            node = source;
        }
        let (home, name, mut whole) = self.variable(flow, frame, node)?;
        if let Some(place) = keys.iter().rev().try_fold(&mut whole, |it, key| it.part(key)) {
            *place = value;
        }
        self.store(frame, home, name, whole);
        Ok(())
    }

    pub(super) fn collection_statement(
        &mut self,
        flow: usize,
        frame: &mut Frame<'a>,
        node: Node<'a>,
    ) -> Walk<&'static str> {
        if node.kind == "set_fields" {
            let mut record = self.input(flow, frame, node, "record")?;
            for field in &self.shapes.records[node.table.text("record")] {
                let listed = node.table.texts("fields").any(|it| it == field.name).then(|| self.shapes.initial(field));
                let value = self.given(flow, frame, node, &field.name, &field.ty)?.or(listed);
                record.part(&Text(field.name.clone())).zip(value).into_iter().for_each(|(old, new)| *old = new);
            }
            return self.put_back(flow, frame, node, record).map(|()| "out");
        }
        let Some(mut collection) = self.collection(flow, frame, node)? else { return unknown(node.kind) };
        if let (List(ty, items), "list_sort" | "list_filter" | "list_find" | "list_transform") =
            (&collection, node.kind)
        {
            return self.visit(flow, frame, node, ty, items);
        }
        let others = self.others(flow, frame, node, &collection)?;
        let gives = self.change(flow, node.kind, &mut collection, &others)?;
        self.put_back(flow, frame, node, collection)?;
        frame.give(node, node.spec.outputs.iter().map(|it| it.name).zip(gives));
        Ok("out")
    }

    fn change(&mut self, flow: usize, kind: &str, collection: &mut Val, inputs: &[Val]) -> Walk<Option<Val>> {
        let below = |index: &Val, end: usize| usize::try_from(index.int()).ok().filter(|&it| it < end);
        match (kind, collection, inputs) {
            ("list_add", List(_, items), [item]) => items.push(item.clone()),
            ("list_add_all", List(_, items), [List(_, more)]) => items.extend(more.clone()),
            ("list_insert", List(_, items), [index, item]) => {
                below(index, items.len() + 1).into_iter().for_each(|it| items.insert(it, item.clone()))
            }
            ("list_set", List(_, items), [index, item]) => {
                below(index, items.len()).into_iter().for_each(|it| items[it] = item.clone())
            }
            ("list_remove", List(_, items), [item]) => {
                return Ok(Some(Bool(
                    items.iter().position(|it| it.matches(item)).map(|it| items.remove(it)).is_some(),
                )));
            }
            ("list_remove_at", List(ty, items), [index]) => {
                return Ok(Some(
                    below(index, items.len()).map_or_else(|| self.shapes.blank(ty), |it| items.remove(it)),
                ));
            }
            ("list_pop", List(ty, items), _) => return Ok(Some(items.pop().unwrap_or_else(|| self.shapes.blank(ty)))),
            ("list_clear", List(_, items), _) => items.clear(),
            ("list_resize", List(_, items), [length, item]) => {
                let length = length.int().max(0) as usize;
                self.spend(length.saturating_mul(item.size()))?;
                items.resize(length, item.clone());
            }
            ("list_reverse", List(_, items), _) => items.reverse(),
            ("list_shuffle", List(_, items), _) => {
                (1..items.len())
                    .rev()
                    .for_each(|it| items.swap(it, random::below(self.next_roll(flow), it as u128 + 1) as usize));
            }
            ("map_set", Map(.., pairs), [key, value]) => match pairs.iter().position(|(it, _)| it.matches(key)) {
                Some(index) => pairs[index].1 = value.clone(),
                None => pairs.push((key.clone(), value.clone())),
            },
            ("map_remove", Map(.., pairs), [key]) => {
                return Ok(Some(Bool(
                    pairs.iter().position(|(it, _)| it.matches(key)).map(|it| pairs.remove(it)).is_some(),
                )));
            }
            ("map_clear", Map(.., pairs), _) => pairs.clear(),
            _ => return unknown(kind),
        }
        Ok(None)
    }

    /// The nodes that ask their second input for each item.
    fn visit(
        &mut self,
        flow: usize,
        frame: &mut Frame<'a>,
        node: Node<'a>,
        ty: &Ty,
        items: &[Val],
    ) -> Walk<&'static str> {
        let port = node.spec.inputs[1].name;
        let is_given = node.table.inner("from", port).or(node.table.inner("with", port)).is_some();
        let descending = node.kind == "list_sort" && self.port(flow, frame, node, "descending")?.holds();
        let mut answers = Vec::new();
        for (index, item) in (0..).zip(items) {
            frame.give(node, [("item", item.clone()), ("index", Int(index))]);
            let answer =
                if is_given || port == "condition" { self.port(flow, frame, node, port)? } else { item.clone() };
            if node.kind == "list_find" && answer.holds() {
                return Ok("found");
            }
            answers.push((answer, item.clone()));
        }
        match node.kind {
            "list_find" => {
                frame.give(node, [("item", self.shapes.blank(ty)), ("index", Int(-1))]);
                return Ok("missing");
            }
            "list_filter" => frame.give(
                node,
                [(
                    "result",
                    List(ty.clone(), answers.into_iter().filter(|(it, _)| it.holds()).map(|(_, it)| it).collect()),
                )],
            ),
            "list_transform" => frame.give(
                node,
                [(
                    "result",
                    List(self.input(flow, frame, node, port)?.ty(), answers.into_iter().map(|(it, _)| it).collect()),
                )],
            ),
            _ => {
                answers.sort_by(
                    |(a, _), (b, _)| if descending { self.shapes.order(b, a) } else { self.shapes.order(a, b) },
                );
                self.put_back(flow, frame, node, List(ty.clone(), answers.into_iter().map(|(_, it)| it).collect()))?;
            }
        }
        Ok("out")
    }
}
