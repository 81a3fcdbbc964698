//! Accepts connections, a limited number of them. `axum::serve` has no such limit, no deadline for a request's
//! head, and no way to close them all.

use std::{collections::HashMap, net::IpAddr, time::Duration};

use axum::{Router, http::Request, serve::Listener};
use hyper::{
    body::Incoming,
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io,
    net::{TcpListener, TcpStream},
    task::{Id, JoinSet},
};

const MOST: usize = 256;
/// So that one stranger cannot take them all. A proxy's connections come from loopback, which has no such share.
const MOST_FROM_ONE: usize = 32;
/// Also how long an idle connection stays open.
const HEAD_PATIENCE: Duration = Duration::from_secs(20);
const LINGER: Duration = Duration::from_secs(2);
const BUSY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nRetry-After: 5\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

/// The address that a request came from.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

/// Dropping this future closes every connection.
pub(super) async fn accept(mut listener: TcpListener, router: Router) {
    let (mut tasks, mut open) = (JoinSet::<()>::new(), HashMap::<Id, IpAddr>::new());
    loop {
        tokio::select! {
            biased;
            Some(ended) = tasks.join_next_with_id() => {
                open.remove(&ended.map_or_else(|panic| panic.id(), |(id, ())| id));
            }
            (stream, address) = Listener::accept(&mut listener) => {
                let from = address.ip().to_canonical();
                let own = open.values().filter(|other| **other == from).count();
                if open.len() < MOST && (from.is_loopback() || own < MOST_FROM_ONE) {
                    open.insert(tasks.spawn(serve(stream, Peer(from), router.clone())).id(), from);
                } else {
                    let _it_may_be_gone = stream.into_std().and_then(|mut it| std::io::Write::write(&mut it, BUSY));
                }
            }
        }
    }
}

async fn serve(mut stream: TcpStream, peer: Peer, router: Router) {
    let _only_slower_without = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_PATIENCE).max_buf_size(64 << 10);
    if http.serve_connection(TokioIo::new(&mut stream), service).await.is_ok() {
        // Closing on a body that was refused unread would reset the connection, and lose the refusal.
        let _closed_either_way = tokio::time::timeout(LINGER, io::copy(&mut stream, &mut io::sink())).await;
    }
}
