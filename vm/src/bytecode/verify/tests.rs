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
        frames: vec![Frame { scope: Some(0), live: vec![Saved { register: 0, name: "a".into() }], ..Frame::default() }],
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
        (|graph| graph.frames[0].scope = Some(1), "no such scope"),
        (|graph| graph.frames[0].live[0].register = 4, "a frame holds a register that cannot be written"),
    ];
    for &(damage, expected) in cases {
        let mut program = program(Op::Move, &[INT, INT]);
        damage(&mut program.graphs[0]);
        assert_eq!(flaw(&program), expected);
    }
}
