//! An HTTP server on loopback, for as long as the tests run.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

/// The bytes to send before hanging up. With none, the connection stalls.
pub type Reply = Option<Vec<u8>>;

/// Each of the `headers` ends with `\r\n`.
pub fn reply(status: u16, headers: &str, body: &[u8]) -> Reply {
    let head = format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n{headers}\r\n");
    Some([head.as_bytes(), body].concat())
}

impl Server {
    /// `answer` is given the path of each request.
    pub fn new(answer: impl Fn(&str) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let seen = Arc::clone(&requests);
        thread::spawn(move || {
            let mut stalled = Vec::new();
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let head = head.join("\n");
                seen.lock().unwrap().push(head.clone());
                match answer(head.split(' ').nth(1).unwrap_or_default()) {
                    // The client may hang up first.
                    Some(bytes) => drop(stream.write_all(&bytes)),
                    None => stalled.push(stream),
                }
            }
        });
        Self { url, requests }
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}
