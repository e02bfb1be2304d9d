//! Just enough HTTP to carry the crate's client to a server on this machine.

use std::io::{Error, Read, Result, Write};
use std::net::TcpStream;
use std::task::{Context, Poll, Waker};

pub struct Loopback {
    pub port: u16,
    pub token: String,
}

impl Loopback {
    /// HTTP/1.0, so that the answer is never chunked and ends with the connection.
    pub fn exchange(&self, method: &str, path: &str, body: &[u8]) -> Result<(u16, Vec<u8>)> {
        let mut socket = TcpStream::connect(("127.0.0.1", self.port))?;
        let head = format!(
            "{method} {path} HTTP/1.0\r\nHost: 127.0.0.1:{}\r\nAuthorization: Bearer {}\r\n\
             Content-Type: application/json\r\nContent-Length: {}\r\n\r\n",
            self.port,
            self.token,
            body.len()
        );
        socket.write_all(&[head.as_bytes(), body].concat())?;
        let mut answer = String::new();
        socket.read_to_string(&mut answer)?;
        let (head, body) = answer.split_once("\r\n\r\n").ok_or(Error::other("no HTTP answer"))?;
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
        Ok((status.ok_or(Error::other("no HTTP status"))?, body.into()))
    }
}

/// The transport blocks, so a future over it is done when it is first polled.
pub fn finish<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("nothing here waits"),
    }
}
