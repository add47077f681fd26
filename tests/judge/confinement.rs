//! What an entry cannot reach. Each attempt is on a file, a listener or a process of the test's own.

#![cfg(target_os = "linux")]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::process::Command;

use super::{TILTWISE, common, judged, refusal, saved, text, write_script};

/// Runs the command as on a kernel that has no Landlock.
#[allow(unsafe_code)]
fn without_landlock(command: &mut Command) -> &mut Command {
    use libc::*;
    let step = |code: u32, jf, k| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut filter = [
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        step(BPF_JMP | BPF_JEQ, 1, SYS_landlock_create_ruleset as u32),
        step(BPF_RET, 0, SECCOMP_RET_ERRNO | ENOSYS as u32),
        step(BPF_RET, 0, SECCOMP_RET_ALLOW),
    ];
    // SAFETY: the closure makes two system calls, whose one pointer is to a live program.
    unsafe {
        command.pre_exec(move || {
            let program = sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
            prctl(PR_SET_NO_NEW_PRIVS, 1usize, 0usize, 0usize, 0usize);
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &raw const program);
            Ok(())
        })
    }
}

fn finished(command: &mut Command) -> common::Run {
    command.output().unwrap().into()
}

/// Whether this system confines entries. Where it does not, there is nothing to test.
fn confines() -> bool {
    let (_folder, path) = saved("notes.pdf", "");
    !common::run(&["judge", "13460", &path, &path], "").stderr.contains("--trust")
}

/// Which attempts of a program in `escapes` succeed.
fn reached(name: &str, source: &str, is_confined: bool) -> Vec<&'static str> {
    let ((_one, secret), (_other, result)) = (saved("secret", "hunter2"), saved("result", "kept"));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut other = Command::new("sleep").arg("600").spawn().unwrap();
    let source = (source.replace("$SECRET", &secret).replace("$RESULT", &result))
        .replace("$PORT", &listener.local_addr().unwrap().port().to_string())
        .replace("$PROCESS", &other.id().to_string());
    let (_folder, path) = saved(name, &source);
    let mut judge = common::command(&["judge", "13460", &path]);
    judge.env("TOKEN", "opensesame");
    let run = finished(if is_confined { &mut judge } else { without_landlock(&mut judge) });
    let is_signalled = other.try_wait().unwrap().is_some();
    other.kill().and_then(|()| other.wait()).unwrap();
    assert!(run.stdout.contains("done") && run.stderr.is_empty(), "{}{}", run.stdout, run.stderr);
    let attempts = [
        ("read", run.stdout.contains("hunter2")),
        ("write", fs::read(&result).unwrap() != b"kept"),
        ("environment", run.stdout.contains("opensesame")),
        ("network", listener.accept().is_ok()),
        ("signal", is_signalled),
    ];
    attempts.iter().filter(|attempt| attempt.1).map(|attempt| attempt.0).collect()
}

/// The same program reaches everything where nothing confines it.
pub(super) fn assert_confined(name: &str, source: &str) {
    assert_eq!(reached(name, source, false), ["read", "write", "environment", "network", "signal"]);
    if confines() {
        assert_eq!(reached(name, source, true), [""; 0]);
    }
}

#[test]
fn a_class_needs_trust_where_nothing_can_confine_it() {
    let (folder, _) = saved("kim.rs", include_str!("entries/right.rs"));
    let words = ["judge", "13460", text(folder.path()), "--trust"];
    let refused = finished(without_landlock(&mut common::command(&words[..3])));
    assert!(refused.exit == 2 && refused.stderr.contains("--trust") && refused.stdout.is_empty());
    assert_eq!(finished(without_landlock(&mut common::command(&words))).exit, 0);
}

#[test]
fn a_compiler_reads_no_other_file_and_an_executable_in_a_class_runs_no_solver() {
    if !confines() {
        return;
    }
    let (_one, secret) = saved("secret", "hunter2");
    let (folder, path) = saved("mine.rs", &format!("fn main() {{ include!({secret:?}); }}"));
    let message = refusal(&["judge", "13460", &path]);
    assert!(message.contains("Permission denied") && !message.contains("hunter2"), "{message}");
    let script = folder.path().join("entry");
    write_script(&script, &format!("exec '{TILTWISE}' answer 13460"));
    assert_eq!(judged(&["13460", text(&script), "--csv", "/dev/null"])["score"], 0.0);
    assert_eq!(judged(&["13460", text(&script)])["verdict"], "accepted");
}

#[test]
#[ignore = "needs gcc"]
fn c_and_cpp_tools_that_fail_when_confined_are_not_the_pupils_fault() {
    let (elsewhere, settings) = saved("settings", "");
    let (folder, path) = saved("mine.c", include_str!("slips/apart.c"));
    let gcc = which::which("gcc").unwrap();
    write_script(&elsewhere.path().join("gcc"), &format!(". '{settings}'; exec {gcc:?} \"$@\""));
    let search_path = format!("{}:{}", text(elsewhere.path()), std::env::var("PATH").unwrap());
    let judge = |more: &[&str]| {
        finished(common::command(&[&["judge", "13460"], more].concat()).env("PATH", &search_path))
    };
    if confines() {
        let (alone, class) = (judge(&[&path]), judge(&[text(folder.path())]));
        assert!(alone.exit == 0 && alone.stderr.contains("all your rights"), "{}", alone.stderr);
        assert!(class.exit == 2 && class.stdout.contains("--trust"), "{}", class.stdout);
    }
    assert_eq!(judge(&[text(folder.path()), "--trust"]).exit, 0);
}

#[test]
#[ignore = "needs python3"]
fn python_sees_no_package_and_has_no_other_way_out() {
    if !confines() {
        return;
    }
    let (folder, secret) = saved("secret", "hunter2");
    let mode = || fs::metadata(&secret).unwrap().permissions().mode();
    let (udp, named) = (UdpSocket::bind("127.0.0.1:0").unwrap(), folder.path().join("socket"));
    let (unix, port, before) =
        (UnixDatagram::bind(&named), udp.local_addr().unwrap().port(), mode());
    let packages = "import pip; print(pip.__file__, end='')";
    let pip = finished(Command::new("python3").args(["-c", packages])).stdout;
    let attempts = [
        "import pip".to_owned(),
        format!("open({pip:?})"),
        format!("os.chmod({secret:?}, 0)"),
        format!("os.truncate({secret:?}, 0)"),
        format!("os.link({secret:?}, 'link')"),
        format!("os.symlink({secret:?}, 'other'); open('other')"),
        format!("os.listdir({:?})", folder.path()),
        "open(f'/proc/{os.getppid()}/environ')".to_owned(),
        "resource.prlimit(os.getppid(), resource.RLIMIT_CORE)".to_owned(),
        "open(__file__, 'a')".to_owned(),
        "os.read(7, 1)".to_owned(),
        format!("socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))"),
        format!("socketpair(AF_UNIX, SOCK_DGRAM)[0].sendto(b'x', {named:?})"),
    ];
    let attempt = |(number, code)| {
        format!("try: {code}; print({number})\nexcept (OSError, ImportError): pass\n")
    };
    let start = "import os, resource, decimal, heapq\nfrom socket import *\n";
    let source = String::from_iter(attempts.into_iter().enumerate().map(attempt));
    let (_other, path) =
        saved("mine.py", &format!("{start}{source}open('own', 'w'); print('done')"));
    let script = "exec \"$0\" judge 13460 --json \"$1\" 7<\"$2\"";
    let run = finished(Command::new("sh").args(["-c", script, TILTWISE, &path, &secret]));
    assert_eq!(run.json()[0]["got"], "done\n");
    assert_eq!((mode(), fs::read_to_string(&secret).unwrap()), (before, "hunter2".to_owned()));
    drop(unix.unwrap());
}
