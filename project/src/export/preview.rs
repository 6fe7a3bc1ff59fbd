//! Serves a web export, or the manual, to this computer alone, from memory, so that no request can reach a file.

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::web::{PAGE, Site};

const LONGEST_REQUEST: usize = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(10);
const TYPES: [(&str, &str); 6] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript"),
    (".txt", "text/plain; charset=utf-8"),
    (".png", "image/png"),
    (".css", "text/css"),
    (".wasm", "application/wasm"),
];

/// It serves until it is dropped.
pub struct Preview {
    address: SocketAddr,
    /// None tells the server to end.
    site: Arc<RwLock<Option<Arc<Site>>>>,
}

impl Preview {
    /// Takes any free port.
    pub fn start(site: Site) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let preview = Self { address: listener.local_addr()?, site: Arc::default() };
        preview.show(site);
        let shared = preview.site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(site) = shared.read().ok().and_then(|site| site.clone()) else { break };
                // A browser opens connections ahead of need, which must not hold up the others.
                thread::spawn(move || answer(stream, &site));
            }
        });
        Ok(preview)
    }

    /// Serves other files at the same address, under which the browser keeps the saves.
    pub fn show(&self, site: Site) {
        self.serve(Some(site.into()));
    }

    fn serve(&self, site: Option<Arc<Site>>) {
        *self.site.write().unwrap_or_else(PoisonError::into_inner) = site;
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        self.serve(None);
        TcpStream::connect(self.address).ok();
    }
}

fn answer(mut stream: TcpStream, site: &Site) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let (mut head, mut filled) = (vec![0; LONGEST_REQUEST], 0);
    let name = loop {
        let count = stream.read(&mut head[filled..])?;
        filled += count;
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&head[..filled]).map_err(io::Error::other)?.is_complete() {
            let path = request.path.filter(|_| request.method == Some("GET")).and_then(|it| it.split('?').next());
            break path.and_then(|path| path.strip_prefix('/')).map(|name| if name.is_empty() { PAGE } else { name });
        } else if count == 0 {
            return Ok(());
        }
    };
    let (status, body) = name.and_then(|it| site.get(it)).map_or(("404 Not Found", &[][..]), |body| ("200 OK", body));
    let kind = TYPES.iter().find(|(ending, _)| name.is_some_and(|name| name.ends_with(ending)));
    let (kind, length) = (kind.map_or("application/octet-stream", |it| it.1), body.len());
    let head = format!("HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {length}\r\n");
    stream.write_all(format!("{head}Cache-Control: no-store\r\nConnection: close\r\n\r\n").as_bytes())?;
    stream.write_all(body)
}
