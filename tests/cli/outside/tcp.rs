//! `lab serve` and `lab connect`, on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{ChildStdout, Stdio};
use std::thread;
use std::time::Duration;

use super::{PATIENCE, Running};
use crate::sandbox::{Ran, Row, Sandbox};

struct Served {
    running: Running,
    stdout: BufReader<ChildStdout>,
    port: u16,
}

impl Served {
    fn start(lab: &Sandbox, args: &str) -> Self {
        let mut command = lab.command(&format!("serve --port 0 {args}"));
        let mut running = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let (mut stdout, mut line) = (BufReader::new(running.0.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut line).unwrap();
        let port = line.trim().strip_prefix("listening on 127.0.0.1:").unwrap().parse().unwrap();
        Self { running, stdout, port }
    }

    fn join(&self, greeting: &str) -> Peer {
        let mut peer = Peer::of(TcpStream::connect(("127.0.0.1", self.port)).unwrap());
        peer.send(greeting);
        peer
    }

    /// Two clients that have been sent the start.
    fn pair(&self, names: [&str; 2]) -> [Peer; 2] {
        let mut peers = names.map(|name| self.join(&format!("{name}\n")));
        assert_eq!(peers.each_mut().map(Peer::line), ["4 4 25 25", "25 25 4 4"]);
        peers
    }

    /// Waits for the last match, and returns all of them.
    fn matches(mut self, lab: &Sandbox) -> Vec<Row> {
        self.stdout.read_to_string(&mut String::new()).unwrap();
        assert_eq!(self.running.exit_code(), Some(0));
        lab.rows("results/serve/matches.csv")
    }
}

struct Peer(BufReader<TcpStream>);

impl Peer {
    fn of(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self(BufReader::new(stream))
    }

    /// Each `|` ends a packet.
    fn send(&mut self, text: &str) {
        for packet in text.split('|') {
            self.0.get_mut().write_all(packet.as_bytes()).unwrap();
            thread::sleep(Duration::from_millis(10));
        }
    }

    /// Empty once the other side has closed.
    fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.strip_suffix('\n').unwrap_or(&line).to_owned()
    }
}

fn cells(row: &Row, columns: &str) -> String {
    columns.split(' ').map(|column| &*row[column]).collect::<Vec<_>>().join(",")
}

#[test]
fn words_may_be_split_joined_or_bare_and_north_is_y_plus_1() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 1 --timeout 60s");
    let (mut first, mut second) = (server.join("bare"), server.join("ahead\r\nSOUTHWEST\r\nNORTH EAST"));
    assert_eq!(first.line(), "4 4 25 25");
    for (words, positions) in [("NO|RT|H", "4 5 25 24"), ("\nEA|ST\r|\n", "5 5 24 24"), ("EAST\0", "6 5 24 25")] {
        first.send(words);
        assert_eq!(first.line(), positions);
    }
    first.send("SOUTH\n");
    assert_eq!([first.line(), first.line()], ["WIN", ""]);
    assert_eq!([(); 5].map(|()| second.line())[4], "LOSE");
    let played = &server.matches(&lab)[0];
    assert_eq!(cells(played, "team1 team2 score1 steps fault2 moves"), "bare,ahead,1.0,4,,DURLRDUR");
}

#[test]
fn a_head_on_crash_is_a_tie() {
    let lab = Sandbox::new();
    lab.write("lane.txt", "#####\n#1 2#\n#####\n");
    let server = Served::start(&lab, "--games 1 --timeout 60s --map lane.txt");
    for mut peer in [server.join("a\nEAST\n"), server.join("b\nWEST\n")] {
        assert_eq!([peer.line(), peer.line()][1], "TIE");
    }
    assert_eq!(cells(&server.matches(&lab)[0], "score1 score2 fault1 fault2"), "0.5,0.5,,");
}

#[test]
fn two_seconds_of_silence_lose() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 1");
    let peers = [server.join("mute\nNOR"), server.join("quick\nNORTH\n")];
    assert_eq!(peers.map(|mut peer| [peer.line(), peer.line()][1].clone()), ["LOSE", "WIN"]);
    assert_eq!(cells(&server.matches(&lab)[0], "fault1 fault2"), "timeout,");
}

#[test]
fn bad_clients_lose_and_harm_no_other_match() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 4 --timeout 60s");
    let _nameless = server.join("");
    assert_eq!(server.join(&"x".repeat(200)).line(), "");
    let mut gone = server.join("gone\n");
    gone.0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(gone.line(), "");
    let [mut slow, mut patient] = server.pair(["slow", "patient"]);

    for word in ["UP\n", "NORTHERLY\n"] {
        let [mut rude, mut polite] = server.pair(["=1+1", "polite"]);
        rude.send(word);
        polite.send("NORTH\n");
        assert_eq!([rude.line(), polite.line()], ["LOSE", "WIN"]);
    }
    let [mut polite, leaver] = server.pair(["polite", "leaver"]);
    drop(leaver);
    polite.send("NORTH\n");
    assert_eq!(polite.line(), "WIN");

    slow.send("NORTH\n");
    patient.send("NORTH\n");
    assert_eq!(slow.line(), "4 5 25 26");
    drop([slow, patient]);
    let mut matches: Vec<_> = server.matches(&lab).iter().map(|row| cells(row, "team1 fault1 fault2")).collect();
    matches.sort();
    assert_eq!(matches, ["'=1+1,illegal,", "'=1+1,illegal,", "polite,,disconnect", "slow,disconnect,disconnect"]);
    assert_eq!(cells(&lab.rows("results/serve/standings.csv")[0], "team games wins points"), "polite,3,3,3.0");
}

#[test]
fn a_later_session_adds_to_the_standings_and_a_foreign_file_is_left_alone() {
    let lab = Sandbox::new();
    for session in 0..2 {
        let server = Served::start(&lab, "--games 1 --timeout 60s");
        lab.lab("serve --port 0").exits(1).tells("another server is writing");
        drop(server.pair(["a", "b"]));
        assert_eq!(server.matches(&lab)[session]["match"], session.to_string());
    }
    assert_eq!(cells(&lab.rows("results/serve/standings.csv")[0], "team ties"), "a,2");
    lab.write("mine/matches.csv", "date,who\n").lab("serve --port 0 --out mine").refuses("not a list of matches");
    assert_eq!(lab.read("mine/matches.csv"), "date,who\n");
}

#[test]
fn ctrl_c_ends_the_server_in_the_middle_of_a_match() {
    let lab = Sandbox::new();
    let mut server = Served::start(&lab, "--timeout 1h");
    let _peers = server.pair(["a", "b"]);
    server.running.signal(libc::SIGINT);
    assert_eq!(server.running.exit_code(), Some(130));
    assert!(lab.rows("results/serve/matches.csv").is_empty());
}

#[test]
fn two_connected_bots_play_each_other_from_any_start() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 4 --timeout 60s --starts random");
    let connect = |bot: &str| lab.lab(&format!("connect 127.0.0.1 {} --bot {bot} --games 4", server.port)).ok();
    let told = thread::scope(|scope| {
        scope.spawn(|| connect("random --name dice"));
        connect("ta2").stdout
    });
    let matches = server.matches(&lab);
    assert!(matches.len() == 4 && told.contains("WIN"), "{told}");
    for (played, verdict) in matches.iter().zip(told.lines()) {
        assert_eq!(cells(played, "fault1 fault2"), ",");
        let seat = if played["team1"] == "ta2" { 1 } else { 2 };
        let (score, winner) = match verdict {
            "WIN" => ("1.0", seat),
            "LOSE" => ("0.0", 3 - seat),
            _ => ("0.5", 0),
        };
        assert_eq!(played[&format!("score{seat}")], score);
        let (starts, moves) = (&played["starts"], &played["moves"]);
        let replay = format!("replay --game lightbike --map arena --starts '{starts}' --moves {moves} --json");
        lab.lab(&replay).ok().prints(&format!("\"winner\":{winner}"));
    }
}

/// Runs `lab connect` on a corridor, against a server that `script` plays.
fn connect_to(script: impl FnOnce(&mut Peer) + Send) -> Ran {
    let lab = Sandbox::new();
    lab.write("map.txt", format!("###\n#1#\n{}#2#\n###\n", "# #\n".repeat(11)));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::scope(|scope| {
        scope.spawn(|| {
            let mut client = Peer::of(listener.accept().unwrap().0);
            assert_eq!(client.line(), "wall");
            script(&mut client);
        });
        lab.lab(&format!("connect 127.0.0.1 {port} --bot wall --map map.txt"))
    })
}

#[test]
fn the_client_reads_any_framing() {
    let ran = connect_to(|client| {
        client.send("1 1|3 1| 1\r\n");
        assert_eq!(client.line(), "SOUTH");
        client.send("1 12 1 2");
        assert_eq!(client.line(), "SOUTH");
        client.send("\n1 11 1 3T|IE");
        assert_eq!(client.line(), "SOUTH");
    });
    assert_eq!(ran.ok().stdout, "TIE\n");
}

#[test]
fn the_client_explains_a_server_that_makes_no_sense() {
    connect_to(|client| client.send("HTTP/1.1 400\n")).exits(1).tells("the server sent \"HTTP/1.1 400");
    connect_to(|client| client.send("4 4 25 25\n")).exits(1).tells("give the server's map with --map");
    connect_to(|_| ()).exits(1).tells("the server closed the connection");
}

#[test]
fn a_list_of_matches_with_a_damaged_line_and_a_torn_end_is_carried_on() {
    let lab = Sandbox::new();
    let header = "match,team1,team2,score1,score2,steps,fault1,fault2,starts,moves";
    lab.write(
        "results/serve/matches.csv",
        format!("{header}\n0,a,b,1.0,0.0,0,,illegal,4:4;25:25,\n1,a,b,?,0,0,,,,\n2,a,\"b"),
    );
    let server = Served::start(&lab, "--games 1 --timeout 60s");
    server.pair(["a", "b"]).iter_mut().for_each(|peer| peer.send("X\n"));
    assert_eq!(server.matches(&lab).len(), 3);
    assert_eq!(cells(&lab.rows("results/serve/standings.csv")[0], "team games points"), "a,2,1.5");
}

#[test]
fn no_client_is_dropped_from_a_crowd_that_names_itself_late() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 75 --timeout 60s");
    let mut crowd: Vec<_> = (0..150).map(|_| TcpStream::connect(("127.0.0.1", server.port)).unwrap()).collect();
    thread::sleep(Duration::from_millis(100));
    crowd.iter_mut().for_each(|client| client.write_all(b"team\nX\n").unwrap());
    for mut client in crowd.into_iter().map(Peer::of) {
        assert_eq!([client.line().is_empty(), client.line() == "TIE"], [false, true]);
    }
    assert_eq!(server.matches(&lab).len(), 75);
}

#[test]
fn the_time_that_the_server_is_suspended_is_no_clients_silence() {
    let lab = Sandbox::new();
    let server = Served::start(&lab, "--games 1 --timeout 2s");
    let mut peers = server.pair(["a", "b"]);
    server.running.signal(libc::SIGSTOP);
    thread::sleep(Duration::from_millis(2300));
    server.running.signal(libc::SIGCONT);
    thread::sleep(Duration::from_millis(100));
    peers.iter_mut().for_each(|peer| peer.send("X\n"));
    assert_eq!(cells(&server.matches(&lab)[0], "fault1 fault2"), "illegal,illegal");
}
