//! The flags of the course's `gamerunner.py`, as `lab play` takes them.

use std::ffi::OsString;

/// Each is our long flag with one dash and with underscores.
const FLAGS: [&str; 7] = ["-bots", "-map", "-multi_test", "-no_image", "-no_color", "-max_wait", "-image_delay"];

/// `args` with the course's flags in our spelling, if the command is `play`. A flag with one dash
/// may be shortened, as with the course's runner, and it adds `--course`.
pub fn respell_course_flags(mut args: Vec<OsString>) -> Vec<OsString> {
    if args.get(1).is_none_or(|command| command != "play") {
        return args;
    }
    let mut is_course = false;
    for arg in &mut args {
        let Some(text) = arg.to_str() else { continue };
        let (typed, value) = text.split_at(text.find('=').unwrap_or(text.len()));
        let meant: Vec<_> = match typed.strip_prefix("--") {
            Some(long) => FLAGS.iter().filter(|flag| flag[1..] == *long).collect(),
            None => FLAGS.iter().filter(|flag| typed.len() > 1 && flag.starts_with(typed)).collect(),
        };
        if let [flag] = meant[..] {
            is_course |= !typed.starts_with("--");
            *arg = format!("-{}{value}", flag.replace('_', "-")).into();
        }
    }
    if is_course {
        args.insert(2, "--course".into());
    }
    args
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelt(line: &str) -> String {
        respell_course_flags(line.split(' ').map(OsString::from).collect()).join(" ".as_ref()).into_string().unwrap()
    }

    #[test]
    fn only_the_flags_of_play_are_respelt() {
        assert_eq!(
            respelt("lab play -map=a_b -no_image --max_wait 1 -h"),
            "lab play --course --map=a_b --no-image --max-wait 1 -h"
        );
        assert_eq!(
            respelt("lab play -multi 4 -b x -no_i -ma"),
            "lab play --course --multi-test 4 --bots x --no-image -ma"
        );
        assert_eq!(respelt("lab play --no_image -"), "lab play --no-image -");
        assert_eq!(respelt("lab replay -map x"), "lab replay -map x");
    }
}
