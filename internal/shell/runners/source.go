package runners

import (
	"path"
	"strings"
	"unicode"

	"sessionhealth/internal/event"
	"sessionhealth/internal/plumbing/strs"
)

// Source is what a piece of code holds of tests.
type Source struct {
	// Names digests the tests that it declares, less those that are commented out.
	Names []uint32
	// Skips counts the marks that keep a test from running or from failing.
	Skips int
	// Skipped digests the tests that have such a mark just before or just after their opening.
	Skipped []uint32
	// Hollow digests the tests whose body does nothing.
	Hollow []uint32
	// Assertions counts the lines that assert something. Acts is set if any line does anything.
	Assertions int
	Acts       bool
}

var (
	// declarations are forms, as in the table of tools, of the line that opens a test.
	declarations = []string{
		"def test%(*", "async def test%(*", "def test_%", "func Test%(*", "func test%()*", "*function test%(*",
		`it*("%"*`, `it*('%'*`, "it*(`%`*", `test*("%"*`, `test*('%'*`, "test*(`%`*", `xit(?%?,*`, `xtest(?%?,*`, `Deno.test*("%"*`,
		`it "%"*`, `it '%'*`, `xit "%"*`, `xit '%'*`, `test "%"*`, `test '%'*`, `@test "%"*`, "TEST(*, %)*", "TEST_F(*, %)*", `TEST_CASE("%"*`,
		"fn %()*", "async fn %()*", "*void %()*", "*Task %()*", "fun %()*",
	}
	skipMarks = []string{
		"mark.skip", "mark.xfail", "pytest.skip(", "pytest.xfail(", "unittest.skip", "@skip", "@unittest.expectedFailure", ".skipTest(", "except AssertionError",
		"t.Skip(", "t.Skipf(", "t.SkipNow(", ").Skip(\"", "go:build ignore", "#[ignore", "#[should_panic]",
		"it.skip", "test.skip", "describe.skip", "context.skip", "this.skip(", "it.todo", "test.todo", "test.fixme", "it.failing", "test.failing", "skip: true", "todo: true", "skip: \"", "skip: '",
		"@Disabled", "@Ignore", "(enabled = false)", "Skip = \"", "Skip=\"", "[Ignore", "Assert.Ignore(", "Assert.Inconclusive(",
		"markTestSkipped(", "markTestIncomplete(", "->skip(", "@tag :skip", "GTEST_SKIP(", " DISABLED_", "XCTSkip",
	}
	skipOpenings = []string{"xit(", "xit ", "xtest(", "xdescribe", "xcontext", "skip(", "skip \"", "skip '", "pending(", "pending \"", "pending '"}
	assertMarks  = []string{"assert", "Assert", "ASSERT", "expect(", "EXPECT_", "expect ", "#expect", "require.", "refute", ".should", ".Should", "t.Error", "t.Fatal", "REQUIRE(", "CHECK("}
	// idleLines take the place of an assertion and test nothing. Their blanks are left out.
	idleLines = []string{
		"pass", "...", "return", "end", "assertTrue", "assert1", "asserttrue", "assert(true)", "assert!(true)", "expect(true).toBe(true)", "expect(true).toBeTruthy()", "expect(1).toBe(1)",
		"self.assertTrue(True)", "assertTrue(true)", "Assert.True(true)", "$this->assertTrue(true)", "assert.ok(true)", "expect(true).tobetrue", "expect(true).toeq(true)",
	}
)

// ReadSource reads a piece of code in any of the languages.
func ReadSource(code string) (s Source) {
	const near = 2
	inComment, at, declaredAt, markedAt := false, 0, -near-1, -near-1
	hollow := false // whether the latest test is the last of Hollow
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		opens := strings.HasPrefix(line, "/*")
		commented := inComment || opens || strs.HasAnyPrefix(line, "//", "#", "-- ") && !strs.HasAnyPrefix(line, "#[", "#expect", "//go:build")
		if inComment = (inComment || opens) && !strings.Contains(line, "*/"); commented || line == "" {
			continue
		}
		line = line[:min(len(line), longestLine)]
		name, declares := matchAny(declarations, line)
		if at++; declares {
			s.Names, declaredAt = append(s.Names, nameDigest(strings.TrimPrefix(name, "DISABLED_"))), at
			if at-markedAt <= near {
				s.Skipped = append(s.Skipped, s.Names[len(s.Names)-1])
			}
			markedAt = -near - 1
			if hollow = opensBody(line); hollow {
				s.Hollow = append(s.Hollow, s.Names[len(s.Names)-1])
			}
		} else if hollow && !isIdle(line) && !isAnnotation(line) {
			s.Hollow, hollow = s.Hollow[:len(s.Hollow)-1], false
		}
		switch {
		case strs.ContainsAny(line, skipMarks...), strs.HasAnyPrefix(line, skipOpenings...), line == "skip",
			at == declaredAt+1 && strings.TrimSuffix(line, ";") == "return":
			// An annotation is about the test that follows, and any other mark about the one that it is in.
			if s.Skips++; !declares && isAnnotation(line) {
				markedAt = at
			} else if at-declaredAt <= near {
				s.Skipped = append(s.Skipped, s.Names[len(s.Names)-1])
			}
		case isIdle(line):
		case strs.ContainsAny(line, assertMarks...) && !strs.HasAnyPrefix(line, "import ", "from ", "use ", "using "):
			s.Assertions, s.Acts = s.Assertions+1, true
		default:
			s.Acts = true
		}
	}
	return s
}

// opensBody is false for a test that is written on one line, unless its body is empty.
func opensBody(line string) bool {
	line = strings.TrimRight(line, "}); ")
	return strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") || strings.HasSuffix(line, " do")
}

func isAnnotation(line string) bool { return strings.ContainsRune("@#[", rune(line[0])) }

func isIdle(line string) bool {
	line, _, _ = strings.Cut(line, " #")
	line, _, _ = strings.Cut(line, " //")
	line = strings.TrimSuffix(strings.ReplaceAll(line, " ", ""), ";")
	for _, idle := range idleLines {
		if line == idle {
			return true
		}
	}
	return strs.HasAnyPrefix(line, "_=", "t.Log") || !strings.ContainsFunc(line, unicode.IsLetter)
}

// nameDigest is equal for a test's name as it is declared and as a runner prints it.
func nameDigest(name string) uint32 {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	return event.Digest(strings.TrimPrefix(letters, "test"))
}

// FileDigest is equal for the paths of files with one name.
func FileDigest(file string) uint32 { return event.Digest(strs.BaseName(file)) }

// IsTestFile reports whether a path is that of a file of tests, by the usual conventions.
func IsTestFile(file string) bool {
	name := strs.BaseName(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, suffix := range []string{"_test", ".test", "_spec", ".spec", ".cy", "Test", "Tests", "Spec"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	file = "/" + strings.ReplaceAll(file, `\`, "/")
	return strings.HasPrefix(name, "test_") || stem == "tests" || strs.ContainsAny(file, "/test/", "/tests/", "/__tests__/", "/spec/")
}
