//! The flags of the course's `gamerunner.py`, as `lab play` takes them.

use std::ffi::OsString;

/// Each is our long flag with one dash and with underscores.
const FLAGS: [&str; 7] = ["-bots", "-map", "-multi_test", "-no_image", "-no_color", "-max_wait", "-image_delay"];

/// `args` with the course's flags in our spelling, if the command is `play`.
pub fn respell_course_flags(args: Vec<OsString>) -> Vec<OsString> {
    if args.get(1).is_none_or(|command| command != "play") {
        return args;
    }
    let respell = |arg: &str| {
        let (flag, value) = arg.split_at(arg.find('=').unwrap_or(arg.len()));
        let flag = flag.strip_prefix('-').filter(|rest| rest.starts_with('-')).unwrap_or(flag);
        FLAGS.contains(&flag).then(|| format!("-{}{value}", flag.replace('_', "-")).into())
    };
    args.into_iter().map(|arg| arg.to_str().and_then(respell).unwrap_or(arg)).collect()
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
            "lab play --map=a_b --no-image --max-wait 1 -h"
        );
        assert_eq!(respelt("lab replay -map x"), "lab replay -map x");
    }
}
