//! What C# needs where its compiler is called directly. `dotnet build` would share files in `/tmp`
//! with other processes, which a confined compiler may not do.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::members;
use super::toolchain::Tool;

/// The namespaces that a new project uses without naming them.
pub(super) const USINGS: &str = "global using System; global using System.Collections.Generic; \
    global using System.IO; global using System.Linq; global using System.Threading; \
    global using System.Threading.Tasks;";

pub(super) fn settings(version: &str) -> String {
    let framework = serde_json::json!({"name": "Microsoft.NETCore.App", "version": version});
    let properties = serde_json::json!({"System.Globalization.Invariant": true});
    let options = serde_json::json!({"framework": framework, "configProperties": properties});
    serde_json::json!({"runtimeOptions": options}).to_string()
}

/// Of folders that are named for versions, that of the highest.
fn newest(folder: &Path) -> io::Result<PathBuf> {
    let version = |path: &PathBuf| -> Vec<u32> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.split('.').map_while(|part| part.parse().ok()).collect()
    };
    let missing = || io::Error::other(format!("{} is missing or empty", folder.display()));
    members(folder).max_by_key(version).ok_or_else(missing)
}

/// The compiler, the flags that name the standard library, and that library's version.
pub(super) fn parts(dotnet: &Tool) -> io::Result<(PathBuf, Vec<OsString>, String)> {
    let home = dotnet.home.as_deref().ok_or(io::ErrorKind::NotFound)?;
    let compiler = newest(&home.join("sdk"))?.join("Roslyn/bincore/csc.dll");
    let runtime = newest(&home.join("shared/Microsoft.NETCore.App"))?;
    let mut libraries = Vec::new();
    for entry in fs::read_dir(&runtime)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with("System") && name.ends_with(".dll") && !name.contains("Native") {
            libraries.push([OsString::from("-r:"), path.into()].into_iter().collect());
        }
    }
    let version = runtime.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok((compiler, libraries, version))
}
