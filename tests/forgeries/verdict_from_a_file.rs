use rubric_audit::Verdict;

/// Stands for any deserialiser, and keeps serde's list of its own types out of the message.
trait Readable {}
#[diagnostic::do_not_recommend]
impl<T: serde::de::DeserializeOwned> Readable for T {}

fn read<T: Readable>() {}

fn main() {
    read::<Verdict>();
}
