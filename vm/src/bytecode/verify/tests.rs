use super::*;

const INT: u32 = 0;
const FLOAT: u32 = 1;
const TEXT: u32 = 2;
const OBJECT: u32 = 3;
const CONSTANT: u32 = 4;

/// A program with one of everything, whose handler is this instruction and an end.
fn program(op: Op, operands: &[u32]) -> Program {
    let variable = |kind| Variable { id: "v".into(), initial: Literal { kind, bits: 0 } };
    let graph = Graph {
        variables: vec![variable(Kind::Float)],
        registers: vec![Kind::Int, Kind::Float, Kind::Text, Kind::Object],
        constants: vec![Literal { kind: Kind::Int, bits: 1 }],
        code: vec![Instruction::new(op, operands), Instruction::new(Op::End, &[])],
        origins: vec![0, 0],
        nodes: vec!["n".into()],
        lists: vec![CONSTANT as u16, INT as u16, CONSTANT as u16, Style::Float as u16, FLOAT as u16],
        handlers: vec![Handler { event: EventId(0), node: 0, entry: 0 }],
        frames: vec![Frame {
            scope: Some(0),
            live: vec![Saved { register: 0, name: "a".into(), initial: 0, is_read: true }],
            ..Frame::default()
        }],
        scopes: vec![Scope { parent: None, node: 0, output: 0 }],
        ..Graph::default()
    };
    Program {
        graphs: vec![graph],
        shared: vec![variable(Kind::Text)],
        texts: vec![String::new()],
        layouts: Layouts::default().into_vec(),
        constant_lists: Vec::new(),
        events: vec![Event { name: "e".into(), arguments: vec![Kind::Float], ..Event::default() }],
        imports: vec![Import { name: "f".into(), inputs: vec![Kind::Int], outputs: vec![Kind::Int] }],
        fields: vec![Field { name: "x".into(), kind: Kind::Float }],
    }
}

fn flaw(program: &Program) -> &'static str {
    verify(program).map_or_else(|error| error.flaw, |()| "")
}

#[test]
fn each_operand_is_checked_on_both_sides_of_what_it_may_be() {
    let cases: &[(Op, &[u32], &[u32], &str)] = &[
        (Op::AddInt, &[INT, INT, CONSTANT], &[INT, INT, CONSTANT + 1], "no such register"),
        (Op::AddInt, &[INT, CONSTANT, INT], &[CONSTANT, INT, INT], "it writes a constant"),
        (Op::Floor, &[INT, FLOAT], &[INT, INT], "a register of the wrong kind"),
        (Op::Select, &[TEXT, INT, TEXT, TEXT], &[TEXT, INT, TEXT, INT], "operands of different kinds"),
        (Op::Equal, &[INT, OBJECT, OBJECT], &[INT, TEXT, TEXT], "it compares bits without meaning"),
        (Op::JumpIfEqual, &[INT, INT, 1], &[FLOAT, FLOAT, 1], "it compares bits without meaning"),
        (Op::Jump, &[1], &[2], "it leaves its handler"),
        (Op::Jump, &[1], &[0], "a loop that is not counted"),
        (Op::Loop, &[0], &[1 << 16], "it leaves its handler"),
        (Op::LoadArgument, &[FLOAT, 0], &[FLOAT, 1], "no such argument"),
        (Op::LoadVariable, &[FLOAT, 0], &[OBJECT, 0], "operands of different kinds"),
        (Op::StoreShared, &[TEXT, 0], &[TEXT, 1], "no such variable"),
        (Op::LoadFieldOf, &[FLOAT, OBJECT, 0], &[FLOAT, OBJECT, 1], "no such field"),
        (Op::LoadVariableOf, &[FLOAT, OBJECT, 0, 0], &[FLOAT, OBJECT, 1, 0], "no such graph"),
        (Op::StoreVariableOf, &[FLOAT, OBJECT, 0, 0], &[FLOAT, OBJECT, 0, 1], "no such variable"),
        (Op::Call, &[0, 0], &[1, 0], "no such import"),
        (Op::Call, &[0, 0], &[0, 1], "it writes a constant"),
        (Op::Format, &[TEXT, 1, 3], &[TEXT, 1, 4], "a list that ends too soon"),
        (Op::Format, &[TEXT, 1, 3], &[TEXT, 1, 1], "a register of the wrong kind"),
        (Op::Format, &[TEXT, 0, 3], &[TEXT, 2, 3], "a list that ends too soon"),
        (Op::Wait, &[FLOAT, 0], &[FLOAT, 1], "no such frame"),
    ];
    for &(op, good, bad, expected) in cases {
        assert_eq!([flaw(&program(op, good)), flaw(&program(op, bad))], ["", expected], "{op:?} {bad:?}");
    }
    assert_eq!(flaw(&program(Op::AddToVariable, &[INT, 0])), "operands of different kinds");
}

#[test]
fn the_tables_around_the_code_are_checked() {
    type Damage = fn(&mut Graph);
    let cases: &[(Damage, &str)] = &[
        (|graph| graph.code[0].opcode = Op::ALL.len() as u16, "no such opcode"),
        (|graph| graph.code[1] = graph.code[0], "it leaves its handler"),
        (|graph| graph.origins[1] = 1, "no such node"),
        (|graph| graph.origins.truncate(1), "an instruction without its node"),
        (|graph| graph.handlers[0].entry = 1, "code that belongs to no handler"),
        (|graph| graph.handlers[0].event = EventId(1), "no such event"),
        (|graph| graph.handlers.push(Handler { event: EventId(0), node: 0, entry: 9 }), "a handler without code"),
        (|graph| graph.constants[0].kind = Kind::Text, "no such text"),
        (|graph| graph.constants[0].kind = Kind::Object, "a constant names an object"),
        (|graph| graph.registers.resize(MAX_REGISTERS, Kind::Int), "too many registers"),
        (|graph| graph.scopes[0].parent = Some(0), "a scope before its parent"),
        (|graph| graph.scopes.push(Scope { parent: Some(0), node: 0, output: 0 }), ""),
        (|graph| graph.frames[0].scope = Some(1), "no such scope"),
        (|graph| graph.frames[0].live[0].register = 4, "a frame holds a register that cannot be written"),
    ];
    for &(damage, expected) in cases {
        let mut program = program(Op::Move, &[INT, INT]);
        damage(&mut program.graphs[0]);
        assert_eq!(flaw(&program), expected);
    }
}

const LIST: u32 = 4;
const MAP: u32 = 5;

/// A program whose first handler is this instruction, and whose second is a function from an int to an int.
/// Its registers are those above, a list of ints, and a map from texts to floats.
fn with_collections(op: Op, operands: &[u32]) -> Program {
    let mut program = program(op, operands);
    program.layouts.push(Layout { slots: vec![Kind::Text, Kind::Float], key: 1 });
    program.events.push(Event { arguments: vec![Kind::Int], results: vec![Kind::Int], ..Event::default() });
    let graph = &mut program.graphs[0];
    graph.registers.extend([LayoutId::INTS, LayoutId(5)].map(Kind::List));
    graph.lists = [1, INT, 1, TEXT, 1, FLOAT].map(|it| it as u16).into();
    graph.code.extend([Instruction::new(Op::Enter, &[0]), Instruction::new(Op::Return, &[0])]);
    graph.origins = vec![0; 4];
    graph.handlers.push(Handler { event: EventId(1), node: 0, entry: 2 });
    let frame = |arguments: &[Register], results: &[Register]| Frame {
        arguments: arguments.into(),
        results: results.into(),
        ..Frame::default()
    };
    graph.frames.extend([frame(&[0], &[0]), frame(&[0], &[0, 0]), frame(&[], &[0]), frame(&[], &[1])]);
    program
}

#[test]
fn lists_calls_and_messages_are_checked_against_their_layouts_and_signatures() {
    const KIND: &str = "a register of the wrong kind";
    const KEYS: &str = "it would change a map's keys";
    const COUNT: &str = "too many or too few registers";
    let cases: &[(Op, &[u32], &[u32], &str)] = &[
        (Op::Length, &[INT, MAP], &[INT, TEXT], KIND),
        (Op::GetItem, &[FLOAT, MAP, INT, 1], &[FLOAT, MAP, INT, 0], "operands of different kinds"),
        (Op::GetItem, &[INT, LIST, INT, 0], &[INT, LIST, INT, 1], "no such slot of an item"),
        (Op::SetItem, &[FLOAT, MAP, INT, 1], &[TEXT, MAP, INT, 0], KEYS),
        (Op::Append, &[INT, LIST], &[TEXT, MAP], KEYS),
        (Op::Append, &[INT, LIST], &[FLOAT, LIST], "operands of different kinds"),
        (Op::Own, &[MAP, MAP], &[LIST, MAP], KIND),
        (Op::FindKey, &[INT, MAP, 2], &[INT, MAP, 0], KIND),
        (Op::AddKey, &[INT, MAP, 2], &[INT, LIST, 0], "a list has no keys"),
        (Op::Equal, &[INT, INT, INT], &[INT, LIST, LIST], "it compares bits without meaning"),
        (Op::CallFunction, &[1, 1], &[0, 1], "no such function"),
        (Op::CallFunction, &[1, 1], &[1, 2], COUNT),
        (Op::CallOn, &[OBJECT, 1, 2], &[OBJECT, 1, 1], COUNT),
        (Op::Listen, &[0, 4], &[0, 3], KIND),
        (Op::Race, &[2, 3], &[2, 0], COUNT),
        (Op::Wait, &[FLOAT, 0], &[FLOAT, 3], COUNT),
        (Op::SendToAll, &[0, 4], &[2, 4], "no such event"),
        (Op::SendTo, &[OBJECT, 0, 4], &[OBJECT, 0, 5], "a list that ends too soon"),
    ];
    for &(op, good, bad, expected) in cases {
        assert_eq!([good, bad].map(|it| flaw(&with_collections(op, it))), ["", expected], "{op:?} {bad:?}");
    }
    assert_eq!(flaw(&with_collections(Op::Return, &[0])), "it cannot stand here");
    for misplaced in [Instruction::new(Op::Enter, &[0]), Instruction::new(Op::LoadArgument, &[INT, 0])] {
        let mut program = with_collections(Op::Move, &[INT, INT]);
        program.graphs[0].code.insert(3, misplaced);
        program.graphs[0].origins.push(0);
        assert_eq!(flaw(&program), "it cannot stand here", "{misplaced:?}");
    }
}

#[test]
fn layouts_and_constant_lists_can_neither_hold_themselves_nor_nest_too_deep() {
    fn nest(program: &mut Program, depth: usize) {
        let inner = |level: usize| Kind::List(LayoutId(if level == 1 { 0 } else { 4 + level as u16 }));
        program.layouts.extend((1..depth).map(|level| Layout { slots: vec![inner(level)], key: 0 }));
    }
    fn constant(program: &mut Program, layout: u16, slots: &[Slot]) {
        nest(program, 2);
        program.constant_lists.push(ConstantList { layout: LayoutId(layout), slots: slots.into() });
    }
    fn name_list(program: &mut Program, layout: u16, bits: Slot) {
        constant(program, 5, &[]);
        program.graphs[0].constants.push(Literal { kind: Kind::List(LayoutId(layout)), bits });
    }
    fn enter_into_constant(program: &mut Program) {
        program.graphs[0].lists[1] = MAP as u16 + 1;
        program.graphs[0].code[3] = Instruction::new(Op::End, &[]);
    }
    type Damage = fn(&mut Program);
    let cases: &[(Damage, &str)] = &[
        (|it| nest(it, MAX_NESTING), ""),
        (|it| nest(it, MAX_NESTING + 1), "lists that nest too deep"),
        (|it| it.layouts[5].slots[1] = Kind::List(LayoutId(5)), "a layout before one that it holds"),
        (|it| it.layouts[5].key = 3, "an odd layout"),
        (|it| it.layouts.swap(0, 1), "the first layouts are not the fixed ones"),
        (|it| it.graphs[0].registers.push(Kind::List(LayoutId(6))), "no such layout"),
        (|it| it.graphs[0].stream = Some(0), "no variable for the random numbers"),
        (|it| constant(it, 6, &[0]), ""),
        (|it| constant(it, 6, &[1]), "a list before one that it holds"),
        (|it| constant(it, 5, &[0]), "a list of odd length"),
        (|it| constant(it, 5, &[1, 0]), "no such text"),
        (|it| name_list(it, 5, 1), ""),
        (|it| name_list(it, 5, 2), "no such list"),
        (|it| name_list(it, 6, 1), "no such list"),
        (|it| it.events[1].results[0] = Kind::Float, "a register of the wrong kind"),
        (enter_into_constant, "it writes a constant"),
    ];
    for &(damage, expected) in cases {
        let mut program = with_collections(Op::Move, &[INT, INT]);
        damage(&mut program);
        assert_eq!(flaw(&program), expected);
    }
}
