use super::*;

const PLAIN: &str = "POST /v1/messages?beta=true HTTP/1.1\r\nContent-Length: 5\r\n\r\nhello";
const CHUNKED: &str = "POST /v1/messages HTTP/1.1\r\ntransfer-encoding: Chunked\r\n\r\n\
    2;x=y\r\nhe\r\n3\r\nllo\r\n0\r\ntrailer: 1\r\n\r\n";

fn read_one(bytes: impl AsRef<[u8]>) -> Result<Incoming, Unreadable> {
    read(&mut bytes.as_ref(), io::sink())
}

#[test]
fn requests_follow_one_another_on_a_connection() {
    let stream = [PLAIN, CHUNKED, PLAIN].concat();
    let mut reader = stream.as_bytes();
    for _ in 0..3 {
        let request = read(&mut reader, io::sink()).unwrap();
        assert_eq!((request.path(), &request.body[..]), ("/v1/messages", &b"hello"[..]));
    }
    assert_eq!(read(&mut reader, io::sink()), Err(Unreadable::Closed));
}

#[test]
fn a_request_cut_anywhere_is_not_served() {
    for whole in [PLAIN, CHUNKED] {
        for end in 0..whole.len() {
            assert_eq!(read_one(&whole[..end]), Err(Unreadable::Closed), "{end}");
        }
    }
}

#[test]
fn a_client_that_waits_is_told_to_go_on() {
    let mut said = Vec::new();
    let request = PLAIN.replace("Content", "Expect: 100-continue\r\nContent");
    read(&mut request.as_bytes(), &mut said).unwrap();
    assert_eq!(said, b"HTTP/1.1 100 Continue\r\n\r\n");
}

#[test]
fn what_is_too_long_or_unclear_is_refused_unread() {
    for rest in [
        "content-length: 33554433\r\n\r\n",
        "content-length: 18446744073709551616\r\n\r\n",
        "content-length: 1\r\ncontent-length: 2\r\n\r\n",
        "content-length: 1\r\ntransfer-encoding: chunked\r\n\r\n",
        "transfer-encoding: gzip\r\n\r\n",
        "transfer-encoding: chunked\r\n\r\n1\r\na\r\nffffffffffffffff\r\n",
        "transfer-encoding: chunked\r\n\r\n1\r\nabc\r\n",
        &"a".repeat(MAX_HEAD_BYTES),
        &"a: b\r\n".repeat(MAX_HEAD_BYTES),
    ] {
        let outcome = read_one(format!("POST / HTTP/1.1\r\n{rest}"));
        assert!(matches!(outcome, Err(Unreadable::Malformed(_))), "{rest:.70}");
    }
}

#[test]
fn fuzzed_requests_never_yield_more_than_was_sent() {
    for mut random in pit_test_support::cases("http", 500) {
        let sample = random.choose(&[PLAIN, CHUNKED]);
        let bytes = pit_test_support::mutate(
            &mut random,
            sample,
            &["\r\n", "\r\n\r\n", "ffffffffffffffff"],
        );
        assert!(read_one(&bytes).map_or(0, |request| request.body.len()) <= bytes.len());
    }
}
