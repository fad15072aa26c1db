#include "common/csv.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include "common/files.h"

namespace flockd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using NamedValues = std::vector<std::pair<std::string, double>>;

NamedValues readNamedValues(const std::string& text) {
  const std::string path = testing::TempDir() + "table" + std::to_string(getpid()) + ".csv";
  writeFile(path, text);
  CsvReader reader(path, {"name", "value"});
  std::filesystem::remove(path);
  NamedValues rows;
  while (reader.next()) {
    rows.emplace_back(reader.text(reader.column("name")), reader.number(reader.column("value")));
  }
  return rows;
}

void expectTableRefused(const std::string& text, const std::string& message) {
  EXPECT_THAT([&] { readNamedValues(text); }, ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Csv, ReadsWhatSpreadsheetsSave) {
  for (const char* text : {
           "name,value\na,1.5\nb,-2",
           "\xEF\xBB\xBFName;VALUE\r\na;1,5\r\n;\r\n\r\nb;-2\r\n",
           "Birds, day 1\n\nvalue\tname\t\n+1.5\ta\t\n-2e0\tb\t\n",
           "sep=;\r,name , value\r,\"a\", \"1,5\"\r,b,-2\r",
           "name|value\na|1.5\nname|value\nb|-2\n",
       }) {
    EXPECT_EQ(readNamedValues(text), (NamedValues{{"a", 1.5}, {"b", -2}})) << text;
  }
}

TEST(Csv, ErrorsNameTheRowAndTheCause) {
  expectTableRefused("name,value\r\n\r\na,nan\r\n", "row 3: value is 'nan'");
  expectTableRefused("name,value\na,1,5\n", "row 2: 3 cells");
  expectTableRefused("name,value\na,1\n\"b,2\n", "row 3: a quotation mark");
  expectTableRefused("name,valeu\n", "no column 'value'");
  expectTableRefused("name,value,Value\n", "given twice");
  expectTableRefused("", "no header");
  expectTableRefused("name,value\n" + std::string(3 << 20, 'a'), "row 2: longer than");
}

TEST(Csv, AStrayQuotationMarkSwallowsNoRow) {
  expectTableRefused("name,value,note\na,1,\nb,2,\"tall\nc,3,\nd,4,\"x\"\n", "row 3: a quotation");
  expectTableRefused("name,value,note\na,1,tall\nb,2,\"\n3,4,\"\n", "row 3: a quotation");
  expectTableRefused("note,name,value,age\n\"tall,\"a\",1,2\n", "row 2: a quotation");
  expectTableRefused("name,value,\"note\na,1,\"x\"\nb,2,\n", "row 1: a quotation");
  EXPECT_EQ(readNamedValues("\"Us\" and \"them\"\nname,value,note\n5\" nail,1,\"so, so\ntall\"\n"),
            (NamedValues{{"5\" nail", 1}}));
}

TEST(Csv, RefusesToGuessAtThousands) {
  expectTableRefused("name,value\na,\"1,234\"\n", "thousands separator");
  expectTableRefused("name;value\na;1.234\nb;2,5\n", "row 2: numbers have both");
  EXPECT_EQ(readNamedValues("name;value\na;1,234\n")[0].second, 1.234);
}

TEST(Csv, TextComesBackAsItWasWritten) {
  NamedValues rows;
  std::string text = csvLine({"name", "value"});
  while (text.size() < 600'000) {
    for (const char* name : {"a,b", "say \"hi\"", "=1+1", "'=x", "'tis", " pad ", "two\nlines"}) {
      rows.emplace_back(name, static_cast<double>(rows.size()) / 7);
      text += csvText(name) + "," + csvNumber(rows.back().second) + "\n";
    }
  }
  EXPECT_EQ(readNamedValues(text), rows);
  EXPECT_EQ(csvText("=1+1"), "'=1+1");
}

}  // namespace
}  // namespace flockd
