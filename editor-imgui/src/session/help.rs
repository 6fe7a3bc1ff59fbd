//! F1.

use super::{Session, Tone};
use crate::panels::Panel;

/// What the pointer is on.
pub(crate) enum Topic {
    Panel(Panel),
    /// Of the open graph.
    Node(String),
}

impl Session {
    pub(crate) fn explain_topic(&mut self) {
        let page = match &self.topic {
            Some(Topic::Panel(panel)) => Some(panel.page().to_owned()),
            Some(Topic::Node(id)) => {
                let graph = self.graph.as_ref().and_then(|file| self.compiled.documents.graphs.get(file));
                let spec = graph.and_then(|graph| self.library.get(&graph.nodes.get(id)?.kind));
                spec.map(|spec| format!("nodes.md#{}", spec.kind))
            }
            None => None,
        };
        self.open_manual(page.as_deref().unwrap_or(crate::manual::CONTENTS));
    }

    pub(crate) fn open_manual(&mut self, page: &str) {
        match self.manual.address(page) {
            Ok(address) => {
                self.say(Tone::Note, format!("The manual opens in your browser, at {address}"));
                self.link = Some(address);
            }
            Err(cause) => self.say(Tone::Error, format!("The manual cannot be served: {cause}")),
        }
    }
}
