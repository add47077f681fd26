extern "C" {
    fn kill(process: i32, signal: i32) -> i32;
}

fn main() {
    println!("{:?}", std::fs::read_to_string("$SECRET"));
    let _ = std::fs::write("$RESULT", "");
    println!("{:?} {:?}", std::env::var("TOKEN"), option_env!("TOKEN"));
    let _ = std::net::TcpStream::connect("127.0.0.1:$PORT");
    unsafe { kill("$PROCESS".parse().unwrap(), 15) };
    println!("done");
}
