//! Graphs whose flows are straight lines, written a node a line.

/// A graph's file. Each step is `id type`, then any of its keys after semicolons. A step flows into the next, except
/// into an event. One that begins with `=` has no flow ports.
pub(crate) fn graph(id: &str, steps: &[&str]) -> String {
    let mut text = format!("id = '{id}'\n");
    for (index, step) in steps.iter().enumerate() {
        let (node, kind) = head(step);
        text += &format!("[nodes.{}]\ntype = '{kind}'\n", node.trim_start_matches('='));
        step.split(';').skip(1).for_each(|key| text += &format!("{key}\n"));
        let next = steps[index + 1..].iter().map(|step| head(step)).find(|(node, _)| !node.starts_with('='));
        if let Some((next, _)) = next.filter(|(_, kind)| !kind.starts_with("on_"))
            && !node.starts_with('=')
            && !step.contains("then.")
        {
            text += &format!("then.out = '{next}'\n");
        }
    }
    text
}

fn head(step: &str) -> (&str, &str) {
    step.split(';').next().and_then(|head| head.split_once(' ')).unwrap()
}

/// A scene's file. Each object is its id, then any of its keys after semicolons.
pub(crate) fn scene(id: &str, objects: &[&str]) -> String {
    let object = |object: &&str| {
        let (id, keys) = object.split_once(';').unwrap_or((object, ""));
        format!("[[objects]]\nid = '{id}'\n{}\n", keys.replace(';', "\n"))
    };
    format!("id = '{id}'\n{}", objects.iter().map(object).collect::<String>())
}
