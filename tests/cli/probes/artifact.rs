//! The `artifact` probe.

use std::fs;
use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{Builder, EntryType, Header};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::server::{Server, reply};
use crate::support::Answer::{Found, NotFound, Unknown};
use crate::support::{Project, has, item, lacks};

const TAGGED: &str = "VERSION = '0.4.0'\n";
const INIT: (&str, &str) = ("kit/__init__.py", TAGGED);
const TOKEN: &str = "s3cret-token";

/// Its working tree has moved on since the tag.
fn released() -> Project {
    let project = Project::with(&[("src/kit/__init__.py", TAGGED), ("README", "Kit")]);
    project.commit();
    project.git(&["tag", "v0.4.0"]);
    project.write("src/kit/__init__.py", "VERSION = '0.5.0'\n");
    project.env("V", "0.4.0").env("TOKEN", TOKEN).env("NO_PROXY", "127.0.0.1")
}

fn artifact(from: &str, more: &str) -> String {
    format!("{{type: artifact, from: '{from}', rev: 'v${{V}}', compare: {{src/kit: kit}}{more}}}")
}

/// A text that starts with `->` makes a link.
fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = Builder::new(Vec::new());
    for (path, text) in files {
        let mut header = Header::new_gnu();
        if let Some(target) = text.strip_prefix("->") {
            header.set_entry_type(EntryType::Symlink);
            header.set_size(0);
            archive.append_link(&mut header, path, target).unwrap();
        } else {
            header.set_size(text.len() as u64);
            archive.append_data(&mut header, path, text.as_bytes()).unwrap();
        }
    }
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::default());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}

#[test]
fn an_archive_is_compared_with_the_tag_and_never_with_the_working_tree() {
    let (project, whole) = (released(), tar(&[INIT]));
    let mut bad_sum = gzip(&whole);
    *bad_sum.iter_mut().nth_back(6).unwrap() ^= 1;
    let mut huge = Header::new_gnu();
    huge.set_path("huge").unwrap();
    huge.set_size(2 << 30);
    huge.set_cksum();
    let archives = [
        (whole.clone(), Found, "holds what `v0.4.0` holds"),
        (gzip(&tar(&[INIT, ("kit.egg-info/PKG-INFO", "")])), Found, ""),
        (tar(&[(INIT.0, "VERSION = '0.5.0'\n")]), NotFound, "`kit/__init__.py` differs"),
        (tar(&[INIT, ("kit/old.py", "")]), NotFound, "`kit/old.py` is extra"),
        (tar(&[("kit-0.4.0/kit/__init__.py", TAGGED)]), NotFound, "is under `kit-0.4.0`"),
        (tar(&[]), NotFound, "is missing"),
        (tar(&[(INIT.0, "old"), INIT]), NotFound, "differs"),
        (tar(&[INIT, (INIT.0, "old")]), NotFound, "differs"),
        (tar(&[(INIT.0, "->elsewhere")]), NotFound, "differs"),
        (whole[..1024].to_vec(), Unknown, "stops before its end"),
        (whole[..520].to_vec(), Unknown, "not a sound archive"),
        ([whole, tar(&[("kit/old.py", "")])].concat(), Unknown, "more after its end"),
        (bad_sum, Unknown, "checksum"),
        (Vec::new(), Unknown, "not a sound archive"),
        ("<html>".repeat(200).into_bytes(), Unknown, "no tar, tar.gz or zip"),
        (b"PK\x03\x04 and no more".to_vec(), Unknown, "not a sound archive"),
        (gzip(huge.as_bytes()), Unknown, "1 GiB"),
    ];
    project.answers(archives.into_iter().enumerate().map(|(at, (bytes, answer, words))| {
        project.write(format!("dist/{at}"), bytes);
        (artifact(&format!("dist/{at}"), ""), answer, words)
    }));
}

#[test]
fn a_zip_that_is_damaged_or_ambiguous_is_unknown() {
    let zip = |names: &[&str]| {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for name in names {
            archive.start_file(*name, stored).unwrap();
            archive.write_all(TAGGED.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    };
    let edited = |bytes: Vec<u8>, from: &str, to: &str| {
        regex::bytes::Regex::new(from).unwrap().replace_all(&bytes, to.as_bytes()).into_owned()
    };
    let project = released();
    for (bytes, answer, words) in [
        (zip(&[INIT.0]), Found, ""),
        (edited(zip(&[INIT.0]), "VERSION", "version"), Unknown, "checksum"),
        (edited(zip(&[INIT.0, "kat/__init__.py"]), "kat/", "kit/"), Unknown, "two entries"),
        (zip(&[INIT.0, "../kit/a.py"]), Unknown, "leads out"),
    ] {
        project.write("kit.whl", bytes).answers([(artifact("kit.whl", ""), answer, words)]);
    }
}

#[test]
fn what_is_missing_on_our_side_is_unknown() {
    let project = released().env("BLANK", "");
    project.write("kit.tar", tar(&[INIT]));
    project.answers([
        (artifact("gone.tar", ""), Unknown, "no such file"),
        (artifact("kit-${UNSET}.tar", ""), Unknown, "set the variable `UNSET`"),
        (artifact("kit${BLANK}.tar", ""), Unknown, "set the variable `BLANK`"),
        (artifact("kit.tar", ", env: {V: 9.9.9}"), Unknown, "no commit `v9.9.9`"),
        (artifact("kit.tar", "").replace("src/kit", "src/typo"), Unknown, "holds no `src/typo`"),
    ]);
}

#[test]
fn a_link_may_be_packed_as_itself_or_as_its_file() {
    let project = released();
    project.write("src/kit/__init__.py", TAGGED).link("src/kit/README", "../../README").commit();
    project.git(&["tag", "-f", "v0.4.0"]);
    for (text, answer) in [("->../../README", Found), ("Kit", Found), ("->other", NotFound)] {
        project.write("kit.tar", tar(&[INIT, ("kit/README", text)]));
        project.observes(answer, &artifact("kit.tar", ""));
    }
    project.link("src/kit/up", "..").commit();
    project.git(&["tag", "-f", "v0.4.0"]);
    project.write("kit.tar", tar(&[INIT, ("kit/README", "Kit"), ("kit/up/a", "")]));
    has(&project.observes(Unknown, &artifact("kit.tar", "")), &["`src/kit/up`"]);
}

#[test]
fn only_a_whole_download_or_a_404_is_an_answer() {
    let server = Server::new(|path| {
        let whole = gzip(&tar(&[INIT]));
        match path {
            "/kit-0.4.0.tar.gz" => reply(200, "", &whole),
            "/old" => reply(200, "", &gzip(&tar(&[(INIT.0, "VERSION = '0.3.1'\n")]))),
            "/cut" => reply(200, "", &whole[..whole.len() - 4]),
            "/cut-tar" => reply(200, "", &tar(&[INIT])[..1024]),
            "/short" => reply(200, "Content-Length: 99999\r\n", &tar(&[INIT])),
            "/loop" => reply(302, "Location: loop\r\n", b""),
            "/stall" => None,
            "/silence" => Some(Vec::new()),
            status => reply(status[1..].parse().unwrap(), "", b""),
        }
    });
    let from = |path: &str, more| artifact(&format!("{}/{path}", server.url), more);
    released().answers([
        (from("kit-${V}.tar.gz", ""), Found, ""),
        (from("old", ""), NotFound, "differs"),
        (from("404", ""), NotFound, "HTTP 404"),
        (from("404", ", env: {V: 9.9.9}"), Unknown, "no commit"),
        (from("404", ", token_env: UNSET"), Unknown, "could not check"),
        (from("401", ""), Unknown, "name a token with `token_env`"),
        (from("403", ", token_env: TOKEN"), Unknown, "HTTP 403"),
        (from("500", ""), Unknown, "HTTP 500"),
        (from("cut", ""), Unknown, "cut off"),
        (from("cut-tar", ""), Unknown, "cut off"),
        (from("short", ""), Unknown, ""),
        (from("loop", ""), Unknown, "redirected more than"),
        (from("stall", ", timeout: 300ms"), Unknown, "timed out"),
        (from("silence", ""), Unknown, "no connection"),
    ]);
}

#[test]
fn the_token_stays_with_its_origin_and_no_secret_is_printed() {
    let mirror = Server::new(|_| reply(200, "", &tar(&[INIT])));
    let away = format!("Location: {}/kit\r\n", mirror.url);
    let registry = Server::new(move |path| match path {
        "/first" => reply(301, "Location: /second\r\n", b""),
        "/second" => reply(302, &away, b""),
        _ => reply(500, "", b""),
    });
    let project = released().env("KEY", "s3cret-key").env("ODD", "s3cret <odd>");
    let from = |path| artifact(&format!("{}/{path}", registry.url), ", token_env: TOKEN");
    project.answers([
        (from("first"), Found, ""),
        (from("${KEY}/kit?key=${KEY}"), Unknown, "HTTP 500"),
        (from("${ODD}"), Unknown, "not a valid URL"),
    ]);
    registry.requests().iter().for_each(|head| has(head, &[&format!("Bearer {TOKEN}")]));
    assert_eq!((registry.requests().len(), mirror.requests().len()), (3, 1));
    lacks(&mirror.requests().concat(), &[TOKEN]);
    for arguments in [&["--json"][..], &["explain", "i1"], &["explain", "i2"]] {
        lacks(&project.run(arguments).exits(0).text(), &["s3cret"]);
    }
}

#[test]
fn no_exec_stops_a_download_but_not_the_reading_of_a_file() {
    let server = Server::new(|_| reply(200, "", &tar(&[INIT])));
    let project = released().env("URL", &server.url);
    project.write("kit-0.4.0.tar", tar(&[INIT])).rubric(&[
        item("url", &artifact(&server.url, ""), ""),
        item("variable", &artifact("${URL}/kit", ""), ""),
        item("file", &artifact("kit-${V}.tar", ""), ""),
    ]);
    assert_eq!(project.outcomes(&["--no-exec"]), ["unmeasured", "unmeasured", "implemented"]);
    assert!(server.requests().is_empty());
    assert_eq!(project.outcomes(&[]), ["implemented"; 3]);
}

#[test]
fn a_faulty_probe_is_refused() {
    for (probe, words) in [
        (artifact("../kit.tar", ""), "leaves the root"),
        (artifact("ftp://example.com/kit.tar", ""), "neither `http` nor `https`"),
        (artifact("kit-$V.tar", ""), "${NAME}"),
        (artifact("kit-${V.tar", ""), "${NAME}"),
        (artifact("kit.tar", ", token_env: $TOKEN"), "not a variable's name"),
        (artifact("kit.tar", "").replace("src/kit: kit", ""), "`compare` takes"),
    ] {
        Project::new().refuses(&probe, words);
    }
}

#[test]
#[ignore = "needs build and npm: run scripts/test"]
fn real_packages_match_their_tag_and_no_other() {
    let project = Project::copy_of("tests/fixtures/probes/kit").using("node").using("packaging");
    let project = project.env("NO_PROXY", "127.0.0.1");
    fs::rename(project.path("Cargo.toml.in"), project.path("Cargo.toml")).unwrap();
    project.commit();
    project.git(&["tag", "v0.4.0"]);
    let pack = "cargo package --quiet --offline --no-verify --allow-dirty --target-dir ../target &&
        python -m build --no-isolation --outdir ../dist &&
        npm pack --offline --pack-destination ../dist && cp ../target/package/*.crate ../dist";
    project.shell(pack).exits(0);
    project
        .shell("for file in kit/__init__.py src/lib.rs lib/kit.js; do echo >>$file; done")
        .exits(0);
    project.git(&["commit", "-qam", "Move on"]);
    let dist = project.path("../dist");
    let server = Server::new(move |path| reply(200, "", &fs::read(dist.join(&path[1..])).unwrap()));
    let packages = [
        ("kit-0.4.0.tar.gz", "kit: kit-0.4.0/kit, pyproject.toml: kit-0.4.0/pyproject.toml"),
        ("kit-0.4.0-py3-none-any.whl", "kit: kit"),
        ("kit-0.4.0.crate", "src: kit-0.4.0/src, Cargo.toml: kit-0.4.0/Cargo.toml.orig"),
        ("kit-0.4.0.tgz", "lib: package/lib, package.json: package/package.json"),
    ];
    for (rev, answer, words) in [("v0.4.0", Found, "holds what"), ("HEAD", NotFound, "differs")] {
        project.answers(packages.map(|(file, pairs)| {
            let from = format!("{}/{file}", server.url);
            let probe =
                format!("{{type: artifact, from: '{from}', rev: {rev}, compare: {{{pairs}}}}}");
            (probe, answer, words)
        }));
    }
}

#[test]
fn exclude_leaves_paths_out_on_both_sides_and_the_evidence_names_them() {
    let project = released();
    project.write("kit.tar", tar(&[INIT, ("kit/_version.py", ""), ("kit/c/a.so", "")]));
    project.answers([
        (artifact("kit.tar", ", exclude: src/kit/_version.py"), NotFound, "`kit/c/a.so` is extra"),
        (
            artifact("kit.tar", ", exclude: [src/kit/_version.py, '**/*.so']"),
            Found,
            "(less `src/kit/_version.py`, `**/*.so`)",
        ),
        (artifact("kit.tar", ", exclude: src/kit"), Unknown, "`exclude`"),
    ]);
}

#[test]
fn an_archive_may_come_with_a_content_encoding() {
    let server = Server::new(|path| match path {
        "/twice" => reply(200, "Content-Encoding: gzip\r\n", &gzip(&gzip(&tar(&[INIT])))),
        "/labelled" => reply(200, "Content-Encoding: GZIP\r\n", &gzip(&tar(&[INIT]))),
        _ => reply(200, "Content-Encoding: br\r\n", b"unread"),
    });
    let probe = |path: &str| artifact(&format!("{}/{path}", server.url), "");
    released().answers([
        (probe("twice"), Found, ""),
        (probe("labelled"), Found, ""),
        (probe("other"), Unknown, "Content-Encoding"),
    ]);
}

#[test]
fn a_proxy_is_used_for_its_own_scheme_and_never_passed_by() {
    let server = Server::new(|_| reply(200, "", &tar(&[INIT])));
    let proxy = Server::new(|_| reply(404, "", b""));
    let probe = |env: &str| {
        artifact(&server.url, &format!(", env: {{{}}}", env.replace("PROXY_URL", &proxy.url)))
    };
    let project = released().env("NO_PROXY", "");
    project.answers([
        (probe("HTTP_PROXY: 'PROXY_URL'"), Unknown, ""),
        (probe("all_proxy: 'socks5://127.0.0.1:9'"), Unknown, "`all_proxy` is not an HTTP proxy"),
        (probe("http_proxy: 'not a proxy'"), Unknown, "`http_proxy`"),
    ]);
    assert_eq!((proxy.requests().len(), server.requests().len()), (1, 0));
    project.answers([
        (probe("HTTPS_PROXY: 'PROXY_URL'"), Found, ""),
        (probe("HTTP_PROXY: 'PROXY_URL', NO_PROXY: 'a.example, 127.0.0.0/8'"), Found, ""),
    ]);
    assert_eq!(proxy.requests().len(), 1);
}
