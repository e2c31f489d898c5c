//! `lab serve`: hosts lightbike matches over TCP.

use std::cmp::Ordering;
use std::net::{IpAddr, Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Exit, console};
use crate::engine::{BuiltInGame, Game, ProblemInfo, Starts};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::jobs::serve::{Match, Server, Standings, TeamRecord};
use crate::run::MapSource;
use crate::spec::{MapsReader, TomlNode};
use crate::{Error, Result, cancel, numbers, parse_duration};

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets in anyone who can reach this machine
    #[arg(long, alias = "bind", value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// A map's name or file [default: the 30×30 arena]
    #[arg(long)]
    map: Option<String>,
    /// Where the players start
    #[arg(long, default_value = "map", value_parser = ["map", "random"])]
    starts: String,
    /// Seeds random starts
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The silence that loses
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_duration)]
    timeout: Duration,
    /// Stop after this many matches [default: at Ctrl-C]
    #[arg(long, alias = "matches", value_name = "N")]
    games: Option<u64>,
    /// The folder for matches.csv, which grows from one server run to the next, and standings.csv
    #[arg(long, value_name = "DIR", default_value = "results/serve")]
    out: PathBuf,
}

pub fn execute(args: Args) -> Result<Exit> {
    let server = server(&args)?;
    let cannot_listen = |cause| {
        Error::failed(format!("cannot listen on port {} of {}: {cause}", args.port, args.host))
            .remedy("choose another with --port")
    };
    let listener = TcpListener::bind((args.host, args.port)).map_err(cannot_listen)?;
    cancel::on_interrupt();
    let events = super::Threads::default().lab().events;
    let mut league = Standings::open(&args.out, &*events)?;
    if !args.host.is_loopback() {
        console::warn("anyone who can reach this machine can play, under any team name");
    }
    say!("listening on {}", listener.local_addr().map_err(cannot_listen)?);
    let record = |played| {
        let number = league.record(&played)?;
        say!("match {number}: {}", describe(&played));
        Ok(())
    };
    server.serve(&listener, args.games.unwrap_or(u64::MAX), record, &|warning| console::warn(warning))?;
    print_standings(&league.standings(), &args.out);
    Ok(if cancel::requested() { Exit::Interrupted } else { Exit::Done })
}

fn server(args: &Args) -> Result<Server> {
    let problem = ProblemInfo::named(Lightbike::NAME, crate::games::registry())?;
    let listed = args.map.clone().map(|map| TomlNode::new(&map.into(), None));
    let entries = MapsReader::new(&problem, args.seed).read(listed.as_ref())?;
    let map = MapSource::load(&Lightbike, &entries[0].maps)?.into_first(args.seed)?;
    let starts = Starts::named(&args.starts);
    Lightbike.map_warning(&map, starts).into_iter().for_each(console::warn);
    Ok(Server { map, starts, seed: args.seed, timeout: args.timeout })
}

fn describe(played: &Match) -> String {
    let Match { team1, team2, fault1, fault2, steps, .. } = played;
    let result = match played.score1.total_cmp(&played.score2) {
        Ordering::Greater => format!("{team1} beat {team2}"),
        Ordering::Less => format!("{team2} beat {team1}"),
        Ordering::Equal => format!("{team1} tied with {team2}"),
    };
    let faults = [(team1, fault1), (team2, fault2)].into_iter().filter(|(_, fault)| !fault.is_empty());
    let faults: String = faults.map(|(team, fault)| format!("; {team}: {fault}")).collect();
    format!("{result} after {}{faults}", numbers::counted((*steps).into(), "step"))
}

fn print_standings(standings: &[TeamRecord], folder: &Path) {
    if standings.is_empty() {
        return;
    }
    let rows = standings.iter().map(|team| {
        let counts = [team.games, team.wins, team.ties, team.losses].map(|count| count.to_string());
        [&[team.team.clone()][..], &counts, &[team.points.to_string()]].concat()
    });
    say!("\n{}", console::table(&["team", "games", "wins", "ties", "losses", "points"], 1, rows));
    console::note(format_args!("the matches and the standings are in {}", folder.display()));
}
