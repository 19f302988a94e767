import re

import pytest
from library_calls import all_members
from support import analyze, rendered

from topaz.runtime.library.std import STD_MODULES, std_source

CLASSES = ["Digit", "Alpha", "Alnum", "Whitespace"]

# A parameter's name is part of the contract, and most of these are derived from a member's declaration.
EXPORTS = {
    "bigint": "BigInt fromInt(n) parse(text,radix) toString(value,radix=10) asInt(value) div(a,b) modulo(a,b)",
    "bytes": """Bytes ByteBuffer empty() encodeUtf8(s) fromArray(values) fromHex(s) fromBase64(s) concat(a,b)
        decodeUtf8(value) length(value) isEmpty(value) get(value,index) slice(value,start,end) toArray(value)
        toHex(value) toBase64(value) allocateBuffer(length,value=0) bufferFromBytes(value) bufferLength(value)
        bufferGet(value,index) bufferToBytes(value)""",
    "cli": "hasFlag(args,name) option(args,name) options(args,name) positionals(args)",
    "codec": """Bytes gzipCompress(bytes) gzipDecompress(bytes) deflateCompress(bytes) deflateDecompress(bytes)
        deflateFixedCompress(bytes) zlibFixedCompress(bytes) reedSolomon255223Protect(bytes)
        zstdCompress(bytes,level=3) zstdDecompress(bytes)""",
    "csv": "parse(text) parseWithHeader(text) stringify(rows) stringifyWithHeader(rows,columns)",
    "date": """Date fromYmd(year,month,day) parseIso(text) toIso(date) addDays(date,days) year(date) month(date)
        day(date)""",
    "decimal": """Decimal RoundingMode fromInt(n) parse(text) toString(value) scale(value) asInt(value)
        round(value,scale) div(a,b,scale) roundWithMode(value,scale,mode) divWithMode(a,b,scale,mode)""",
    "dom": """JSONValue Attr Event Element Html Command WebAppCommand BrowserEvent TextDocument LocalDataResult
        LocalStateResult LocalDataEvent LocalStateEvent WebAppEvent AppStep WebAppStep TraceHtml TraceEvent TraceElement
        TraceCommand TraceWebAppCommand text(value) attr(name,value) event(name,message)
        element(tag,attrs,events,children) setText(selector,text) setAttr(selector,name,value) removeAttr(selector,name)
        addClass(selector,name) removeClass(selector,name) focus(selector) navigate(url) dispatch(message) dom(command)
        openText(requestId,accept,message) downloadText(requestId,filename,mediaType,value,message)
        loadState(requestId,key,message) saveState(requestId,key,value,message) deleteState(requestId,key,message)""",
    "encoding": """Bytes utf8Encode(text) utf8Decode(bytes) hexEncode(bytes) hexDecode(text) base64Encode(bytes)
        base64Decode(text)""",
    "fs": "Bytes Path readText(path) writeText(path,text) readBytes(path) writeBytes(path,bytes) list(path)",
    "gen": "intRange(lo,hi) bools()",
    "hash": "sha256(data) sha512(data) hmacSha256(key,message) crc32(data) sha256Text(text) sha512Text(text)",
    "http": """Bytes URL HttpRequest HttpResponse request(method,url,headers,body) response(status,headers,body)
        text(status,body) json(status,value) header(req,name)""",
    "io": "readStdin() writeLine(line)",
    "json": """JSONValue parse(text) stringify(value) kind(value) isNull(value) asString(value) asBool(value)
        asInt(value) numberText(value) get(value,key) at(value,index) length(value) asArray(value) keys(value)
        values(value)""",
    "math": """sqrt(x) abs(x) floor(x) ceil(x) round(x) sin(x) cos(x) tan(x) isNaN(x) isFinite(x) parseFloat(s)
        min(a,b) max(a,b)""",
    "parser": " ".join(f"isAscii{k}Code(cp) isAscii{k}(text,index) takeWhileAscii{k}(text,start)" for k in CLASSES),
    "path": """Path from(text) cwdRelative(text) project(text) join(path,child) parent(path) fileName(path)
        extension(path) withExtension(path,ext) normalize(path) toString(path)""",
    "regex": """Regex Match compile(pattern) isMatch(re,text) find(re,text) findAll(re,text) split(re,text)
        replaceAll(re,text,replacement) start(m) end(m) textOf(m) groups(m) named(m)""",
    "test": """assert(condition,message="assertionfailed") assertEq(actual,expected) assertNe(actual,expected)
        assertContains(text,needle) assertOk(value) assertErr(value) assertSome(value) assertNone(value)
        assertGolden(path,actual) forAllInt(name,values,f) forAllBool(name,values,f)""",
    "toml": "TOMLValue parse(text) stringify(value) toJson(value) fromJson(value)",
    "url": "URL parse(text) scheme(url) host(url) path(url) query(url) fragment(url) toString(url)",
}


def exports_of(source):
    source = source.replace("(\n", "(").replace("\n)", ")")
    untyped = re.sub(r":[^,=)\n]*| ", "", re.sub(r"\(int\) -> \(\)|\(bool\) -> \(\)|<[^()\n]*?>+", "", source))
    return re.findall(
        r"^export(?:function(\w+\(.*?\))|type(\w+)|(?:record|enum)(\w+?)(?:derives|\{))", untyped, re.MULTILINE
    )


def test_these_are_all_the_modules():
    assert list(STD_MODULES) == [f"std.{name}" for name in EXPORTS]
    assert std_source("std.time") is None


@pytest.mark.parametrize("name", EXPORTS)
def test_a_module_has_exactly_its_exports(name):
    assert sorted(map("".join, exports_of(std_source(f"std.{name}")))) == sorted(EXPORTS[name].split())


def test_every_module_checks_without_a_warning():
    analysis = analyze("".join(f"import {name}\n" for name in STD_MODULES))
    assert rendered([*analysis.diagnostics, *analysis.warnings]) == ""


@pytest.mark.parametrize("member", all_members(), ids=lambda member: member.qualified_name)
def test_an_implementation_fits_its_declaration(member):
    signature = member.signature
    receivers = member.role in ("method", "property")
    leading = member.uses_host + member.typed + receivers
    assert member.call.__code__.co_argcount == leading + len(signature.names) + (signature.variadic is not None)
    assert len(member.call.__defaults__ or ()) == sum(signature.defaulted)
    assert member.doc.endswith(".")
