//! A headless Chromium of the test's own, worked through WebDriver, and the server of the page that it shows.

use std::os::unix::fs::MetadataExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::desktop::Running;
use crate::folder::{Folder, program};

/// Only a test that fails waits so long.
const PATIENCE: Duration = Duration::from_secs(120);
/// Runs before a page's scripts. It keeps what they print, gives them a gamepad, and listens to their sound.
const SPY: &str = "
    Object.assign(window, { lines: [], pads: [], loudest: 0 });
    for (const level of ['log', 'warn', 'error']) console[level] = (line) => lines.push(String(line));
    addEventListener('error', (event) => lines.push(event.message));
    navigator.getGamepads = () => pads;
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (time) {
        loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
        start.call(this, time);
    };";

pub(crate) struct Browser {
    agent: ureq::Agent,
    session: String,
    _programs: [Running; 2],
}

impl Browser {
    /// Exports a project, and opens its page.
    pub(crate) fn open(game: &Folder, flags: &[&str]) -> Self {
        let mut command = program();
        command
            .arg("export")
            .arg(game.path(""))
            .args(["--target", "web", "--preview", "--out"])
            .arg(game.beside("site"));
        let mut server = Running::start(&mut command);
        let page = after(&mut server, "Serving ");
        let mut driver = Running::start(Command::new("chromedriver").arg("--port=0").stderr(Stdio::null()));
        let port = after(&mut driver, "started successfully on port ").replace('.', "");

        let mut arguments = vec!["--headless", "--window-size=640,620", "--disable-dev-shm-usage", "--mute-audio"];
        arguments.extend(["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-background-networking"]);
        // Chromium refuses to start as root without it.
        arguments.extend((game.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        arguments.extend(flags);
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent();
        let mut browser =
            Self { agent, session: format!("http://127.0.0.1:{port}/session"), _programs: [driver, server] };
        let wishes = json!({ "capabilities": { "alwaysMatch": { "goog:chromeOptions": { "args": arguments } } } });
        browser.session = format!("{}/{}", browser.session, browser.post("", wishes)["sessionId"].as_str().unwrap());
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": SPY }));
        browser.post("/url", json!({ "url": page }));
        browser
    }

    pub(crate) fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self.agent.post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        assert!(response.status().is_success(), "{path}: {text}");
        serde_json::from_str::<Value>(&text).unwrap()["value"].take()
    }

    pub(crate) fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post("/goog/cdp/execute", json!({ "cmd": command, "params": parameters }))
    }

    pub(crate) fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Until an expression gives anything but null, false or an empty text.
    #[track_caller]
    pub(crate) fn wait_for(&self, expression: &str) -> Value {
        let began = Instant::now();
        loop {
            match self.evaluate(&format!("({expression}) || null")) {
                Value::Null => std::thread::sleep(Duration::from_millis(20)),
                value => return value,
            }
            assert!(
                began.elapsed() < PATIENCE,
                "no `{expression}`: {}",
                self.evaluate("[lines, document.body.innerText]")
            );
        }
    }

    /// The next that the page has printed.
    #[track_caller]
    pub(crate) fn line(&self) -> String {
        self.wait_for("lines.shift()").as_str().unwrap().to_owned()
    }

    /// What lies over the game, once that says something like this.
    #[track_caller]
    pub(crate) fn cover(&self, part: &str) -> String {
        let text = format!("document.body.innerText.includes({}) && document.body.innerText", json!(part));
        self.wait_for(&text).as_str().unwrap().to_owned()
    }

    pub(crate) fn press(&self, key: &str) {
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": key }));
        self.post("/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }));
    }

    /// With the `mouse`, or by `touch`.
    pub(crate) fn click(&self, kind: &str, [x, y]: [u32; 2]) {
        let actions = json!([
            { "type": "pointerMove", "x": x, "y": y, "duration": 0 },
            { "type": "pointerDown", "button": 0 },
            { "type": "pause", "duration": 50 },
            { "type": "pointerUp", "button": 0 },
        ]);
        let source =
            json!({ "type": "pointer", "id": kind, "parameters": { "pointerType": kind }, "actions": actions });
        self.post("/actions", json!({ "actions": [source] }));
    }

    pub(crate) fn resize(&self, [width, height]: [u32; 2]) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
        self.wait_for(&format!("document.querySelector('canvas').width == {width}"));
    }

    pub(crate) fn drop_file(&self, name: &str, bytes: &[u8]) {
        self.evaluate(&format!(
            "((dataTransfer) => {{
                dataTransfer.items.add(new File([new Uint8Array({bytes:?})], {}));
                dispatchEvent(new DragEvent('drop', {{ dataTransfer }}));
            }})(new DataTransfer())",
            json!(name)
        ));
    }

    /// With `SPINDLE_SCREENSHOTS` set to a folder, it is also left there.
    pub(crate) fn screenshot(&self, name: &str) -> image::RgbImage {
        let png = BASE64_STANDARD
            .decode(self.devtools("Page.captureScreenshot", json!({}))["data"].as_str().unwrap())
            .unwrap();
        if let Some(folder) = std::env::var_os("SPINDLE_SCREENSHOTS") {
            std::fs::write(std::path::Path::new(&folder).join(format!("web-{name}.png")), &png).unwrap();
        }
        image::load_from_memory(&png).unwrap().into_rgb8()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
    }
}

/// The rest of the first line that has these words.
fn after(program: &mut Running, words: &str) -> String {
    std::iter::repeat_with(|| program.line()).find_map(|line| Some(line.split_once(words)?.1.to_owned())).unwrap()
}
