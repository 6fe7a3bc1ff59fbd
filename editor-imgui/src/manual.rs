//! The manual, which is built into the editor and served to the designer's own browser.

use std::io;

use include_dir::{Dir, include_dir};
use pulldown_cmark::{Event, Options, Parser, Tag, html};
use spindle_project::export::{Preview, Site};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../docs");
const STYLE: &str = include_str!("manual.css");
pub(crate) const CONTENTS: &str = "README.md";

#[derive(Default)]
pub(crate) struct Manual(Option<Preview>);

impl Manual {
    /// The address of a page as the manual's own links name it: `graphs.md#types`.
    pub(crate) fn address(&mut self, link: &str) -> io::Result<String> {
        let server = self.0.take().map_or_else(|| Preview::start(site()), Ok)?;
        Ok(self.0.insert(server).url() + &as_served(link))
    }
}

fn as_served(link: &str) -> String {
    link.replace(CONTENTS, "index.md").replace(".md", ".html")
}

fn site() -> Site {
    let files = FILES.files().chain(FILES.dirs().flat_map(Dir::files)).map(|file| {
        let name = file.path().to_string_lossy().replace('\\', "/");
        let text = file.contents_utf8().filter(|_| name.ends_with(".md"));
        (as_served(&name), text.map_or_else(|| file.contents().to_owned(), |text| page(text).into_bytes()))
    });
    files.collect()
}

fn page(markdown: &str) -> String {
    let mut events = Vec::from_iter(Parser::new_ext(markdown, Options::ENABLE_TABLES));
    let mut title = None;
    for index in 0..events.len() {
        match &mut events[index..] {
            [Event::Start(Tag::Link { dest_url, .. }), ..] if !dest_url.contains("://") => {
                *dest_url = as_served(dest_url).into()
            }
            [Event::Start(Tag::Heading { id, .. }), rest @ ..] => {
                let words = String::from_iter(rest.iter().map_while(|event| match event {
                    Event::Text(text) | Event::Code(text) => Some(&**text),
                    _ => None,
                }));
                *id = Some(anchor(&words).into());
                title.get_or_insert(words);
            }
            _ => {}
        }
    }
    let title = title.unwrap_or_default();
    let mut page = format!("<!doctype html><meta charset=utf-8><title>{title} - Spindle</title><style>{STYLE}</style>");
    page += "<nav><a href=index.html>Spindle's manual</a></nav>";
    html::push_html(&mut page, events.into_iter());
    page
}

/// As the sites that host repositories make it of a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::panels::Panel;

    #[test]
    fn every_link_panel_and_node_leads_to_a_heading_and_every_page_is_in_the_contents() {
        let site = site();
        let text = |name: &str| String::from_utf8_lossy(site.get(name).unwrap_or_else(|| panic!("no {name}")));
        let check = |from: &str, link: &str| {
            let (page, anchor) = link.split_once('#').unwrap_or((link, ""));
            let page = text(if page.is_empty() { from } else { page });
            assert!(anchor.is_empty() || page.contains(&format!(" id=\"{anchor}\"")), "{link} in {from}");
        };
        for name in site.keys().filter(|name| name.ends_with(".html")) {
            let page = text(name);
            let links = [" href=\"", " src=\""].into_iter().flat_map(|start| page.split(start).skip(1));
            links
                .filter_map(|rest| rest.split('"').next())
                .filter(|it| !it.contains("://"))
                .for_each(|it| check(name, it));
            assert!(
                name == "index.html" || text("index.html").contains(&format!("\"{name}\"")),
                "{name} is not listed"
            );
        }
        Panel::ALL.into_iter().for_each(|panel| check("a panel", &as_served(panel.page())));
        spindle_project::library(&Default::default())
            .iter()
            .for_each(|it| check("nodes.html", &format!("#{}", it.kind)));
    }
}
