//! The files that exist to hold secrets, which are never indexed.

use crowfly_languages::language_of;

/// Whole names, or the last names of a path.
const PATHS: [&str; 29] = [
    ".boto",
    ".docker/config.json",
    ".dockercfg",
    ".dockerconfigjson",
    ".git-credentials",
    ".htdigest",
    ".htpasswd",
    ".kube/config",
    ".my.cnf",
    ".mylogin.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".s3cfg",
    ".secrets",
    ".terraformrc",
    ".vault-token",
    ".vault_pass",
    ".vault_password",
    ".yarnrc",
    ".yarnrc.yml",
    "_netrc",
    "gh/hosts.yml",
    "htpasswd",
    "kubeconfig",
    "pgpass.conf",
    "rclone.conf",
    "terraform.rc",
];
/// The starts of names, as of `.env.local` and `id_rsa_deploy`.
const STARTS: [&str; 6] = [".dev.vars", ".env", "id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
const EXTENSIONS: [&str; 18] = [
    "env",
    "jks",
    "kdbx",
    "key",
    "keystore",
    "keytab",
    "kubeconfig",
    "netrc",
    "ovpn",
    "p12",
    "p8",
    "pem",
    "pfx",
    "ppk",
    "publishsettings",
    "secret",
    "secrets",
    "token",
];
/// Extensions that others may follow, as in `terraform.tfstate.backup`.
const INNER_EXTENSIONS: [&str; 2] = ["tfstate", "tfvars"];
/// Names that are telling alone or with one of the [`DATA_EXTENSIONS`].
const STEMS: [&str; 4] = ["client_secret", "client_secrets", "credentials", "secrets"];
const DATA_EXTENSIONS: [&str; 12] =
    ["", "cfg", "conf", "csv", "ini", "json", "properties", "toml", "txt", "xml", "yaml", "yml"];
const FOLDERS: [&str; 4] = [".aws/", ".gnupg/", ".secrets/", ".ssh/"];

/// Whether the path is that of a private key or a credential file. Source seldom is, whatever its name.
/// Case makes no difference, as on Windows and macOS `.ENV` is the file that a program opens as `.env`.
pub(crate) fn has_credential_path(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    let (stem, _) =
        name.trim_start_matches('.').split_once('.').unwrap_or((name.trim_start_matches('.'), ""));
    let is_among = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let starts_name = |start: usize| start == 0 || path.as_bytes()[start - 1] == b'/';
    let ends_with = |end: &str| {
        let start = path.len().checked_sub(end.len());
        start.is_some_and(|it| path.as_bytes()[it..].eq_ignore_ascii_case(end.as_bytes()) && starts_name(it))
    };
    let name_starts = |start: &str| name.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start));
    let is_in_folder = || path.split_inclusive('/').any(|it| is_among(&FOLDERS, it));
    let is_telling = PATHS.into_iter().any(ends_with)
        || STARTS.into_iter().any(name_starts)
        || is_among(&EXTENSIONS, extension)
        || name.split('.').skip(1).any(|it| is_among(&INNER_EXTENSIONS, it))
        || is_among(&STEMS, stem) && (is_among(&DATA_EXTENSIONS, extension) || extension == stem)
        || (path.starts_with('.') || path.contains("/.")) && is_in_folder();
    is_telling && (name_starts(".env") || language_of(path).is_none())
}

/// Whether the text is that of a private key, or of a credential file that may have any name.
pub(crate) fn has_credential_text(path: &str, text: &str) -> bool {
    const MARKS: [[&str; 2]; 6] = [
        ["\"service_account\"", "\"private_key\""],
        ["\"authorized_user\"", "\"refresh_token\""],
        ["\"client_secret\"", "\"auth_provider_x509_cert_url\""],
        ["\"terraform_version\"", "\"lineage\""],
        ["PuTTY-User-Key-File", "Private-Lines"],
        ["current-context:", "client-key-data:"],
    ];
    let head = text[..text.floor_char_boundary(8192)].trim_start();
    let first_line = head.lines().next().unwrap_or_default();
    let is_data = || language_of(path).is_none() && !path.ends_with(".md");
    let has = |mark: &&str| memchr::memmem::find(head.as_bytes(), mark.as_bytes()).is_some();
    first_line.starts_with("-----BEGIN ") && first_line.contains("PRIVATE KEY")
        || is_data() && MARKS.iter().any(|marks| marks.iter().all(has))
}
