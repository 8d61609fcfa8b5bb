"""Files as people have them, hostile ones, and broken ones."""

import json
import os
import shutil

from selenium.webdriver.common.keys import Keys

from tests.conformance.cases import PREFIX, to_xml
from tests.pages.page_test import EXAMPLES

from .workbench_test import WorkbenchTest

KEYS = {"root.queues": "a,b", "root.a.capacity": "40", "root.b.capacity": "60"}
FULL_KEYS = {PREFIX + key: value for key, value in KEYS.items()}
SECRET = "hunter2Zq9"


def xml(declaration: str, comment: str) -> str:
    return f"""<?xml version="1.0"{declaration}?>
<configuration>
<property><name>{PREFIX}root.queues</name><value>a,b</value></property>
\t<!-- {comment} -->  \n<property><name>{PREFIX}root.a.capacity</name><value>40</value></property>
<property ><name>{PREFIX}root.b.capacity</name> <value>60</value></property>
</configuration>"""


class Bytes(WorkbenchTest):
    def test_every_untouched_byte_is_kept(self) -> None:
        plain = xml("", "café 😀")
        cases = {
            "crlf": ("\ufeff" + plain.replace("\n", "\r\n"), "utf-8", "\r\n"),
            "mixed": (plain.replace("\n", "\r\n", 1).replace("-->  \n", "-->  \r"), "utf-8", "\n"),
            "utf16": ("\ufeff" + xml(' encoding="UTF-16"', "café 😀"), "utf-16-be", "\n"),
            "latin": (xml(' encoding="ISO-8859-1"', "café"), "latin-1", "\n"),
            "cyrillic": (xml(' encoding="windows-1251"', "очередь"), "cp1251", "\n"),
            "japanese": (xml(' encoding="Shift_JIS"', "日本語"), "shift_jis", "\n"),
        }
        for name, (text, encoding, line_end) in cases.items():
            with self.subTest(name):
                (self.folder / f"{name}.xml").write_bytes(text.encode(encoding))
                self.drop(f"{name}.xml")
                self.shows("h1", f"{name}.xml")
                self.has_capacity("root.a", "40")
                self.assertEqual(self.download(f"{name}.xml"), text.encode(encoding))
                self.set_capacity("root.a", "25")
                self.has_capacity("root.b", "75")
                self.type_after("<configuration>", " ", Keys.ENTER)
                wanted = text.replace(">40<", ">25<").replace(">60<", ">75<")
                wanted = wanted.replace("<configuration>", f"<configuration> {line_end}  ")
                self.assertEqual(self.download(f"{name}.xml"), wanted.encode(encoding))

    def test_a_character_that_the_encoding_lacks_is_not_lost_in_silence(self) -> None:
        (self.folder / "c.xml").write_bytes(xml(' encoding="ISO-8859-1"', "café").encode("latin-1"))
        self.drop("c.xml")
        self.type_after("<configuration>", "€")
        self.shows("#verdict", "ISO-8859-1, which lacks one of the characters")
        self.click("button", "Download XML")
        self.shows(".notice", "The file was not downloaded")


class Forms(WorkbenchTest):
    def test_a_folder_with_an_include_a_site_and_strangers(self) -> None:
        shutil.copytree(EXAMPLES / "absolute-gpus", self.folder / "conf")
        file = self.folder / "conf/capacity-scheduler.xml"
        include = '<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="parts/more.xml"/></configuration>'
        file.write_text(file.read_text().replace("</configuration>", include))
        (self.folder / "conf/parts").mkdir()
        self.write("conf/parts/more.xml", {"root.default.state": "STOPPED"})
        (self.folder / "conf/ssl-server.xml").write_text(to_xml({"ssl.server.keystore.password": SECRET}))
        for copy in "yarn-site.xml.template", "mapred-site.xml", "parts/yarn-site.xml":
            (self.folder / "conf" / copy).write_text(to_xml({"yarn.resourcemanager.scheduler.class": "Other"}))
        self.drop("conf")
        self.assert_figures(self.json("show", "conf", "--cluster", "conf/cluster.json"))
        self.shows(self.row("root.default"), "stopped")
        self.shows(".notice", "Left out, as the scheduler does not read them")
        self.shows(".notice", "ssl-server.xml")
        files = ["capacity-scheduler.xml", "cluster.json", "parts/more.xml", "resource-types.xml"]
        self.assertEqual(self.texts("#source [role=tab]"), files)

    def test_a_workload_that_reloads_another_configuration(self) -> None:
        (self.folder / "all/next").mkdir(parents=True)
        self.write("all/capacity-scheduler.xml", KEYS)
        self.write("all/next/capacity-scheduler.xml", KEYS | {"root.a.capacity": "10", "root.b.capacity": "90"})
        request = {"count": 1, "resources": {"memory-mb": 1024, "vcores": 1}, "duration_ms": 90_000}
        workload = {"apps": [{"queue": "a", "requests": [request]}], "events": [{"at_ms": 9000, "reload": "next"}]}
        (self.folder / "all/day.json").write_text(json.dumps(workload))
        self.one("input[name=folder]").send_keys(str(self.folder / "all"))
        self.fill("[name=nodes]", "1x100Gi/10")
        self.click(self.row("root.a", ".cut"))
        self.tab("simulation")
        self.shows(".usage", "guarantee 10 GiB to 40 GiB")

    def test_among_several_files_the_one_with_queues_is_opened(self) -> None:
        (self.folder / "notes.txt").write_text("Ask the owners first.")
        self.drop("notes.txt", self.write("queues.xml", KEYS))
        self.has_capacity("root.a", "40")
        self.shows(".notice", "notes.txt: error: this is text with no scheduler settings in it")

    def test_a_log_that_has_changed_since_it_was_dropped(self) -> None:
        self.example("percentages")
        shutil.copy(EXAMPLES / "nightly/rm.log.gz", self.folder)
        self.drop("rm.log.gz")
        self.one(".chart")
        (self.folder / "rm.log.gz").write_bytes(b"")
        os.utime(self.folder / "rm.log.gz", (0, 0))
        self.click("button", "Simulate")
        self.shows(".notice.error", "has changed or moved since it was chosen")

    def test_pasted_emr_settings_become_xml_and_keep_their_site(self) -> None:
        site = {"yarn.scheduler.maximum-allocation-mb": "4096", "fs.s3a.secret.key": SECRET}
        sections = {"capacity-scheduler": FULL_KEYS | {"other.key": SECRET}, "yarn-site": site}
        self.paste(json.dumps([{"Classification": name, "Properties": keys} for name, keys in sections.items()]))
        self.set_capacity("root.a", "10")
        self.shows("#refresh", "Accepted")
        self.shows(".notice", "is now Hadoop's XML")
        self.shows(".notice", "that the scheduler does not read: other.key")
        self.tab("queue")
        self.shows("#details", "largest container 4 GiB")
        made = self.download().decode()
        self.assertRegex(made, r"root.b.capacity</name>\s*<value>90<")
        self.assertNotIn(SECRET, made + self.browser.page_source)

    def test_partial_settings_over_a_base(self) -> None:
        self.paste(f"{PREFIX}root.a.capacity=30\n{PREFIX}root.b.capacity=70\n")
        self.tab("inputs")
        self.one("input[name=base]").send_keys(str(self.folder / self.write("base.xml", KEYS)))
        self.has_capacity("root.a", "30")
        self.assertIn(b"<value>a,b</value>", self.download())

    def test_a_site_file_that_replaces_an_open_one_is_a_change(self) -> None:
        self.drop(self.write("queues.xml", KEYS))
        self.tab("queue")
        for megabytes in 4096, 2048:
            site = to_xml({"yarn.scheduler.maximum-allocation-mb": str(megabytes)})
            self.assertEqual(self.all("#refresh"), [])
            (self.folder / "yarn-site.xml").write_text(site)
            self.drop("yarn-site.xml")
            self.shows("#details", f"largest container {megabytes // 1024} GiB")
        self.shows("#refresh", "Rejected")

    def test_comparing_with_another_file(self) -> None:
        self.drop(self.write("new.xml", KEYS))
        self.fill("[name=nodes]", "10x100Gi/10")
        self.tab("changes")
        old = self.write("old.xml", KEYS | {"root.a.capacity": "50", "root.b.capacity": "50"})
        self.one("input[name=original]").send_keys(str(self.folder / old))
        self.assert_changes(self.json("diff", old, "new.xml", "--nodes", "10x100Gi/10"))


class Hostile(WorkbenchTest):
    def test_a_name_like_a_script_tag_stays_text(self) -> None:
        name = "</script><script>document['title']='run'</script><img src=x onerror=alert(1)>"
        file = self.write("<img src=y>.xml", {"root.queues": f"{name},b", f"root.{name}.capacity": "100"})
        self.drop(file)
        self.click("#list .cut", name)
        self.fill("[name=nodes]", "2x8Gi/8")
        (self.folder / "w.json").write_text(json.dumps({"apps": [{"name": name, "queue": name, "requests": []}]}))
        self.drop("w.json")
        self.shows("#story", name)
        self.tab("queue")
        self.shows("#details h3", f"root.{name}")
        self.click("#queues button", "Rename")
        self.shows("dialog h2", name)
        self.assertEqual(self.browser.title, "<img src=y>.xml - capsched workbench")
        self.assertEqual((len(self.all("script")), self.all("img[src]")), (2, []))

    def test_secrets_stay_masked_until_asked_for(self) -> None:
        secrets = {"ssl.server.keystore.password": SECRET, PREFIX + "root.a.vendor-token": SECRET}
        text = to_xml(FULL_KEYS | secrets).replace("<configuration>", f"<configuration><!-- 😀 was {SECRET} -->")
        (self.folder / "capacity-scheduler.xml").write_text(text.replace("\n", "\r\n"))
        (self.folder / "core-site.xml").write_text(to_xml({"fs.defaultFS": f"hdfs://u:{SECRET}@nn"}))
        self.drop("capacity-scheduler.xml", "core-site.xml")
        self.set_capacity("root.a", "5")
        self.shows("#refresh", "Accepted")
        self.type_after("<configuration>", " ")
        self.shows("#saving", "Saved")
        for is_reloaded in False, True:
            for file, masks in ("core-site.xml", 1), ("capacity-scheduler.xml", 3):
                self.click("#source [role=tab]", file)
                self.assert_texts(".mask", ["•••"] * masks)
                for tab in "", "changes", "queue":
                    self.tab(tab)
                    self.assertNotRegex(
                        self.script("return document.body.innerHTML").split("</script>", 2)[2], "hunter|Zq9"
                    )
            if not is_reloaded:
                self.browser.refresh()
        self.assertEqual(self.download().count(SECRET.encode()), 3, "the file keeps what it had")
        self.click("[name=unmask]")
        self.shows(".cm-content", SECRET)

    def test_a_bad_file_gets_the_programs_message_and_the_work_is_kept(self) -> None:
        self.example("percentages")
        self.set_capacity("root.default", "10")
        self.has_capacity("root.prod", "90")
        kept = self.download()
        bad = {
            "cut.xml": (to_xml(FULL_KEYS)[:-30], ["check"]),
            "huge.xml": ("<configuration>" + " " * 33 * 2**20, ["check"]),
            "deep.xml": ("<a>" * 100_000, ["check"]),
            "picture.png": ("\x89PNG\r\n", ["check"]),
            "nodes.json": ('{"nodes": [{"count": 2,', ["check", "conf", "--cluster"]),
            "many.json": ('{"nodes": [{"count": 900000, "resources": {}}]}', ["check", "conf", "--cluster"]),
            "rules.yaml": ("rules:\n  - {queue: root.prod, garantee: 1}\n", ["check", "conf", "--policy"]),
            "day.json": ('{"apps": [{"nme": 1}]}', ["simulate", "conf", "--nodes=1x8Gi/8", "--workload"]),
        }
        for name, (text, words) in bad.items():
            with self.subTest(name):
                (self.folder / name).write_bytes(text.encode("latin-1"))
                self.drop(name)
                self.shows(".notice.error", self.json(*words, name)["diagnostics"][0]["message"])
                self.click(".notice [aria-label=Dismiss]")
                self.shows("#refresh", "Accepted")
                self.assertEqual(self.download(), kept)
        self.drop("cut.xml")
        self.click("button", "Open it anyway")
        self.shows("#verdict", "Rejected")
