//! `spindle export`.

use spindle_formats::nodes::Library;
use spindle_formats::pack::Pack;
use spindle_project::Project;
use spindle_project::export::{self, Preview, Target, installed_programs};

use crate::arguments::ExportFlags;
use crate::terminal::{Failure, print, show, verdict};

/// The pack for players, of a project without errors. All its problems are shown.
pub(crate) fn pack(project: &Project, library: &Library) -> Result<Pack, Failure> {
    let build = project.build_to_ship(library);
    show(project, &build.problems);
    verdict(&build.problems).map(|()| build.pack)
}

pub(crate) fn export(project: &Project, flags: &ExportFlags, library: &Library) -> Result<(), Failure> {
    let ExportFlags { out, target, player, preview } = flags;
    if *preview && *target != Target::Web {
        return Err(Failure::WrongCall("--preview is for --target web".to_owned()));
    }
    let (pack, player) =
        (pack(project, library)?, player.clone().unwrap_or_else(|| target.player_in(&installed_programs())));
    let exported = export::export(&pack, *target, &player, out, &mut |_, _| {}).map_err(Failure::of)?;
    print(&format!("{exported}\n"))?;
    if *preview {
        let server =
            Preview::start(exported.site).map_err(|cause| Failure::Error(format!("cannot serve the page: {cause}")))?;
        print(&format!("Serving {}\n", server.url()))?;
        loop {
            std::thread::park();
        }
    }
    Ok(())
}
