//! The Debugger tab: where a flow is halted, why a value is so, and what the traced object is up to.

use spindle_formats::Documents;
use spindle_formats::recording::clock_time;
use spindle_runtime::ObjectKey;
use spindle_runtime::debug::{Answer, Cause, Condition, NodeRef, Only, Reason};

use crate::commands::Command;
use crate::forms::next_button;
use crate::gui::fonts::{BODY, Icon};
use crate::gui::{Gui, Row, theme};
use crate::literal::title;
use crate::session::{Selection, Session, has_behavior};

const STEPS: [(Icon, Command); 4] = [
    (Icon::StepOver, Command::StepOver),
    (Icon::StepInto, Command::StepInto),
    (Icon::StepOut, Command::StepOut),
    (Icon::StepUndo, Command::StepBack),
];
const NAMES: &str = "A name is a variable of the traced object (speed), a property (position.x), a shared variable (game.score), or one of another object (hero.health.points).";

pub(super) fn show(gui: &Gui, session: &mut Session) {
    if session.play.is_none() {
        gui.hint("During Play, this shows where a flow is halted, what an object is doing, and why a value is so.");
    }
    halt(gui, session);
    why(gui, session);
    traced(gui, session);
    watches(gui, session);
    breakpoints(gui, session);
}

/// A node's title, and its graph and id.
pub(super) fn describe(documents: &Documents, NodeRef { file, node }: &NodeRef) -> [String; 2] {
    let graph = documents.graphs.get(file);
    let kind = graph.and_then(|graph| graph.nodes.get(node)).map_or("removed node", |it| &it.kind);
    [title(kind), format!("{}: {node}", graph.map_or(file, |it| it.name.as_ref().unwrap_or(&it.id)))]
}

fn value_row(gui: &Gui, name: &str, text: &str, color: theme::Rgba, width: f32) {
    gui.dummy([width, gui.frame_height()]);
    gui.write(gui.item_rect().left(0.0), BODY, color, &gui.fitted(text, BODY, width));
    gui.record(name, text);
    gui.tip(text);
}

fn halt(gui: &Gui, session: &mut Session) -> Option<()> {
    let (debugger, _scope) = (&session.play.as_ref()?.debugger, gui.scope("Halt"));
    if debugger.is_stepping() && debugger.halt().is_none() {
        gui.paragraph("Reason", theme::PLAYING, "The flow is waiting, and the game runs until it goes on.");
    }
    let (halt, run) = (debugger.halt()?, debugger.run());
    let mut command = gui.colored_action(theme::GO, Some(Icon::Play), "Continue", 104.0).then_some(Command::Pause);
    for (icon, step) in STEPS.into_iter().chain([(Icon::Step, Command::Step)]) {
        gui.same_line_with_spacing(0.0, 4.0);
        command = command.or(gui.icon_button(icon, theme::TEXT, step.label()).then_some(step));
    }
    match &halt.reason {
        Reason::Breakpoint => gui.paragraph("Reason", theme::PLAYING, "Halted at a breakpoint."),
        Reason::Step => gui.paragraph("Reason", theme::PLAYING, "Halted."),
        Reason::BrokenCondition(cause) => {
            gui.paragraph("Reason", theme::WARNING, &format!("The condition cannot be told: {cause}"))
        }
        Reason::Fault(cause) => gui.paragraph("Reason", theme::ERROR, &format!("Fault: {cause}")),
    }
    let mut chosen = None;
    for (depth, call @ (node, object)) in halt.stack.iter().enumerate() {
        let (_id, [kind, place]) = (gui.distinct(depth), describe(&session.compiled.documents, node));
        let detail = format!("{}, {place}", run.object(*object).map_or("", |it| it.name()));
        let (icon, color) = if depth == 0 { (Icon::Forward, theme::PLAYING) } else { (Icon::Function, theme::DIM) };
        let row = Row { name: Some("Call"), detail: &detail, ..Row::new(&kind) }.icon(icon, color);
        chosen = chosen.or(row.show(gui).then(|| call.clone()));
    }
    for (name, reading) in &halt.locals {
        gui.label(name, theme::LABEL, "");
        value_row(gui, name, &reading.text, theme::TEXT, gui.room());
    }
    command.inspect(|command| command.run(session));
    chosen.map(|(node, object)| session.show_call(&node, object))
}

fn why(gui: &Gui, session: &mut Session) -> Option<()> {
    let (debugger, _scope) = (&session.play.as_ref()?.debugger, gui.scope("Why"));
    let (inquiry, rate) = (debugger.inquiry()?, debugger.run().game().pack().settings.ticks_per_second);
    gui.section((Icon::Why, theme::ACCENT), &format!("Why: {}", session.debugging.question), "", None);
    let Some(Answer { tick, cause, values }) = inquiry.answer.clone() else {
        gui.hint(&format!("Replaying. Nothing has changed it since {}.", clock_time(inquiry.progress(), rate)));
        return None;
    };
    let when = format!("In tick {tick} ({})", clock_time(tick, rate));
    let change = match (&inquiry.subject, &values) {
        (spindle_runtime::debug::Subject::Presence(_), [_, now]) => {
            if now.as_deref() == Some("true") { "made it" } else { "removed it" }.into()
        }
        (_, [Some(before), Some(now)]) => format!("changed it from {before} to {now}"),
        (_, [None, Some(now)]) => format!("made it, with {now}"),
        (_, [_, None]) => "removed it".into(),
    };
    let text = match &cause {
        Cause::Node { node, name, .. } => {
            let [kind, place] = describe(&session.compiled.documents, node);
            format!("{when}, {kind} ({place}) on “{name}” {change}.")
        }
        Cause::System(system) => format!("{when}, the engine {change}: {}.", system.name()),
        Cause::Designer => format!("{when}, an edit of yours {change}."),
        Cause::Nothing => "It has been so since the game began.".into(),
    };
    gui.paragraph("Answer", theme::TEXT, &text);
    gui.action(Some(Icon::History), "Go there", gui.room()).then(|| match cause {
        Cause::Node { spot, .. } => session.seek(tick, Some(spot)),
        _ => session.seek(tick, None),
    })
}

fn traced(gui: &Gui, session: &mut Session) -> Option<()> {
    let (play, _scope) = (session.play.as_ref()?, gui.scope("Trace"));
    let (run, trace, documents) = (play.run(), play.debugger.trace(), &session.compiled.documents);
    gui.section((Icon::Live, theme::PLAYING), "Trace", "The open graph shows this object at work.", None);
    let name = |key: ObjectKey| run.object(key).map_or("None", |it| it.name());
    gui.label("Object", theme::LABEL, "It can also be chosen in the hierarchy or the Scene tab.");
    let picked = gui.picker("Object", name(trace.object()), gui.room(), || {
        let graph = session.graph().and_then(|file| documents.graphs.get(&file)).filter(|it| !it.library);
        let choices: Vec<_> =
            run.objects().filter(|&key| graph.is_none_or(|it| has_behavior(run, key, &it.id))).collect();
        let mut picked = None;
        gui.visible_rows(choices.len(), |nth| {
            let (_id, key) = (gui.distinct(nth), choices[nth]);
            picked = picked.or(Row { selected: key == trace.object(), ..Row::new(name(key)) }.show(gui).then_some(key));
        });
        picked
    });
    let behaviors = run.object(trace.object()).into_iter().flat_map(|it| it.behaviors());
    for [machine, state] in
        behaviors.map(|it| Some((trace.object(), it))).chain([None]).flat_map(|it| run.machine_states(it))
    {
        gui.label(machine, theme::LABEL, "The state of this machine.");
        value_row(gui, machine, state, theme::PLAYING, gui.room());
    }
    let mut chosen = None;
    gui.child_window("events").size([0.0, 5.5 * (Row::HEIGHT + 4.0)]).build(|| {
        trace.events.is_empty().then(|| gui.hint("The events that it hears show here."));
        for (index, heard) in trace.events.iter().enumerate() {
            let (_id, [kind, _], [first, last]) = (gui.distinct(index), describe(documents, &heard.node), heard.ticks);
            let ticks = if first == last { format!("tick {last}") } else { format!("ticks {first} to {last}") };
            chosen =
                chosen.or(Row { name: Some("Event"), detail: &ticks, ..Row::new(&kind) }.show(gui).then_some(index));
        }
    });
    let chosen = chosen.map(|index| (trace.events[index].node.clone(), trace.object()));
    picked.inspect(|&key| session.selection = Selection::Live(key));
    chosen.map(|(node, object)| session.show_call(&node, object))
}

fn watches(gui: &Gui, session: &mut Session) {
    let _scope = gui.scope("Watches");
    gui.section((Icon::Watch, theme::VARIABLES), "Watches", NAMES, None);
    for (index, name) in session.debugging.watches.clone().into_iter().enumerate() {
        let (_id, _scope) = (gui.distinct(index), gui.scope(&name));
        let (play, context) = (session.play.as_ref(), session.context());
        let local =
            play.and_then(|it| it.debugger.halt()?.locals.iter().find(|it| it.0 == name)).map(|it| it.1.clone());
        let (reading, subject) = (
            local.or_else(|| play?.run().look_up(context, &name)),
            play.and_then(|it| it.run().subject(context, &name)),
        );
        gui.label(&name, theme::LABEL, &name);
        let missing = if play.is_some() { "not there" } else { "" };
        let (text, color) = reading.as_ref().map_or((missing, theme::DIM), |it| (&it.text, theme::TEXT));
        value_row(gui, "Value", text, color, gui.room_beside(2));
        if let Some(subject) = subject.filter(|_| next_button(gui, Icon::Why, "Why is it so?")) {
            session.ask_why(subject, name);
        }
        next_button(gui, Icon::Remove, "Remove").then(|| session.debugging.watches.remove(index));
    }
    let _id = gui.distinct(session.debugging.watches.len());
    session.debugging.watches.extend(gui.word_field("Add", "", "Type a name to watch", gui.room()));
    gui.tip(NAMES);
}

fn breakpoints(gui: &Gui, session: &mut Session) {
    let _scope = gui.scope("Breakpoints");
    gui.section((Icon::Breakpoint, theme::ERROR), "Breakpoints", "", None);
    let traced = session.play.as_ref().and_then(|play| {
        let key = play.debugger.trace().object();
        let object = play.run().object(key)?;
        Some((
            if object.id().is_empty() { Only::Spawned(key) } else { Only::Placed(object.id().into()) },
            object.name().to_owned(),
        ))
    });
    let (mut halts, mut chosen) = (!session.debugging.passes_faults, None);
    gui.label("Halt at faults", theme::LABEL, "A flow that comes to a fault halts at that node.");
    gui.switch("Halt at faults", &mut halts);
    session.debugging.passes_faults = !halts;
    if session.debugging.breakpoints.is_empty() {
        gui.hint("Right-click a node to give it a breakpoint.");
    }
    session.debugging.breakpoints.retain(|node, trap| {
        let (_id, _scope) = (gui.distinct(&node.file), gui.scope(&node.node));
        let ([kind, place], mut is_on) = (describe(&session.compiled.documents, node), !trap.is_off);
        gui.separator();
        gui.switch("On", &mut is_on);
        trap.is_off = !is_on;
        gui.same_line();
        value_row(gui, "Node", &format!("{kind} ({place})"), theme::TEXT, gui.room_beside(2));
        chosen = chosen.take().or(next_button(gui, Icon::Open, "Show the node").then(|| node.place()));
        let stays = !next_button(gui, Icon::Remove, "Remove");
        gui.label("Condition", theme::LABEL, &format!("Comparisons, joined by `and` and `or`. {NAMES}"));
        gui.text_field("Condition", &mut trap.condition, "health < 3", gui.room());
        trap.condition.parse::<Condition>().err().inspect(|cause| gui.paragraph("Problem", theme::ERROR, cause));
        gui.label("For", theme::LABEL, "All objects, or only the one that is traced.");
        let offer =
            |only: &&Option<(Only, String)>| Row::new(only.as_ref().map_or("All objects", |it| &it.1)).show(gui);
        let choices = || [None].iter().chain(Some(&traced).filter(|it| it.is_some())).find(offer).cloned();
        if let Some(only) = gui.picker("For", trap.only.as_ref().map_or("All objects", |it| &it.1), gui.room(), choices)
        {
            trap.only = only;
        }
        stays
    });
    chosen.inspect(|place| session.go_to(place));
}
