//! Draws one tick of a playthrough test, for the manual: `playthrough-picture PROJECT TEST TICK FILE.png`.

use std::error::Error;

use spindle_player::{Canvas, Renderer, Window};
use spindle_project::Project;
use spindle_runtime::{Game, Options, Picture, Registry, Run};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [folder, id, tick, out] = &arguments[..] else { return Err("It takes PROJECT TEST TICK FILE.png".into()) };
    let (project, registry) = (Project::open(folder.as_ref())?, Registry::default());
    let game = Game::load(project.build(&spindle_project::library(&registry)).pack, &registry)?;
    let (file, test) = project.documents().tests.iter().find(|(_, it)| it.id == *id).ok_or("There is no such test.")?;
    let tape = test.tape(file, &game.pack().settings.input).map_err(|problems| problems[0].to_string())?;
    let mut run =
        Run::start(&game, &Options { scene: test.scene.clone(), seed: test.seed as u64, ..Options::default() })?;
    (1..=tick.parse()?).for_each(|tick| run.tick(tape.input(tick)));

    let (window, mut picture) = (Window::offscreen()?, Picture::default());
    let canvas = Canvas::new(window.gl(), game.pack().settings.window_size.map(|side| side * 5 / 8))?;
    picture.capture(&run);
    Renderer::new(window.gl())?.draw_to(&canvas, picture.draw(&run, 1.0), game.pack());
    Ok(image::DynamicImage::from(canvas.pixels()).into_rgb8().save(out)?)
}
