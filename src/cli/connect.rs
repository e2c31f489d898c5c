//! `lab connect`: plays a bot on a lightbike server.

use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use super::play::lineup;
use super::{Exit, Threads, console};
use crate::engine::{BuiltInGame, Player};
use crate::games::lightcycle::lightbike::Lightbike;
use crate::jobs::serve::{Client, RESULTS, result_word};
use crate::outside::Bridge;
use crate::run::{Entrant, MapSource};
use crate::{Digest, Error, Experiment, Result, Rng, cancel};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// The server's name or address
    host: String,
    /// The server's port
    port: u16,
    /// A built-in bot, a .py file or a program, written as for lab play
    #[arg(long)]
    bot: String,
    /// The team name [default: the bot's]
    #[arg(long, alias = "team", value_parser = team_name)]
    name: Option<String>,
    /// Play this many matches, one after the other
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    games: u64,
    #[command(flatten)]
    options: lineup::Options,
}

fn team_name(text: &str) -> Result<String, &'static str> {
    let is_word = !text.is_empty() && !text.contains(|letter: char| letter.is_whitespace() || letter.is_control());
    is_word.then(|| text.to_owned()).ok_or("give one word, with no spaces")
}

pub fn execute(args: Args) -> Result<Exit> {
    let lab = Threads::default().interruptible_lab().with_threads(1);
    let experiment = lab.experiment(args.options.spec(Lightbike::NAME, std::slice::from_ref(&args.bot))?)?;
    lab.with_bridge(&experiment, &args.options.run_options(), |bridge| play(&args, &experiment, bridge))?;
    Ok(Exit::Done)
}

fn play(args: &Args, experiment: &Experiment, bridge: &Bridge) -> Result<()> {
    let map = MapSource::load(&Lightbike, &experiment.maps[0].maps)?.into_first(experiment.seed)?;
    let spec = &experiment.points[0].bots[&experiment.players[0]];
    let mut bot = Entrant::checked(&Lightbike, spec, &experiment.problem, bridge)?.contestant_on(&map)?.bot;
    let team = args.name.as_ref().unwrap_or(&spec.name);
    let mut client = Client { map: &map, bot: &mut *bot, budget: spec.budget, team };
    let key = Digest::of(team).and_number(experiment.seed);
    let mut verdicts = Vec::new();
    for number in 0..args.games {
        let stream = connect(&args.host, args.port)?;
        if number == 0 {
            console::note(format_args!("joined as {team}; the match starts once there is an opponent"));
        }
        let verdict = client.play(stream, &mut Rng::new(key, number))?;
        say!("{}", result_word(verdict, Player::One));
        verdicts.push(verdict);
    }
    if args.games > 1 {
        let [won, tied, lost] = RESULTS.map(|wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count());
        say!("{won} won, {tied} tied, {lost} lost");
    }
    Ok(())
}

fn connect(host: &str, port: u16) -> Result<TcpStream> {
    let addresses = (host, port).to_socket_addrs();
    let addresses = addresses.map_err(|cause| Error::bad_input(format!("cannot find the host {host:?}: {cause}")))?;
    let mut failure = Error::failed(format!("{host} has no address"));
    for address in addresses {
        cancel::check()?;
        match TcpStream::connect_timeout(&address, CONNECT_TIMEOUT) {
            Ok(stream) => return Ok(stream),
            Err(cause) => failure = Error::failed(format!("cannot connect to {address}: {cause}")),
        }
    }
    Err(failure.remedy("check the host and the port, and that the server is running"))
}
