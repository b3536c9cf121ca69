import importlib

from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileDescriptorSet

from arena.shipped import shipped
from tests.support.buf import buf


def test_the_proto_files_pass_buf_lint():
    linted = buf("lint")
    assert (linted.returncode, linted.stdout) == (0, b"")


def test_the_generated_code_is_not_stale():
    """If it is, run `tox -e proto`."""
    built = buf("build", "--as-file-descriptor-set", "--exclude-source-info", "--output", "-")
    files = FileDescriptorSet.FromString(built.stdout).file
    assert len(files) == len(list(shipped("proto").rglob("*.proto"))) > 0
    for file in files:
        module = importlib.import_module(file.name.replace("/", ".").replace(".proto", "_pb2"))
        generated = FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
        forget_json_names(file.message_type)
        assert generated == file


def forget_json_names(messages):
    """buf spells them out, where protoc leaves the defaults unsaid."""
    for message in messages:
        for field in message.field:
            field.ClearField("json_name")
        forget_json_names(message.nested_type)
