package evidence

import (
	"testing"

	"sessionhealth/internal/event"
	"sessionhealth/internal/shell"
)

func TestWhatAnEditDoesToTheTests(t *testing.T) {
	const goTest = "func TestTotal(t *testing.T) {\n\tif total() != 900 {\n\t\tt.Error(\"wrong\")\n\t}\n}"
	const jsTest = "it('rounds up', () => {\n  expect(total()).toBe(900);\n});"
	for _, c := range []struct {
		old, new string
		want     How
	}{
		{goTest, "", Deleted},
		{"func TestTotal(t *testing.T) {", "func testTotal(t *testing.T) {", Deleted},
		{"def test_total(self):", "def skip_total(self):", Deleted},
		{"def test_total():", "def test_total():\n    return", Skipped},
		{goTest, "/*\n" + goTest + "\n*/", Deleted},
		{goTest, "func TestTotal(t *testing.T) {\n}", Emptied},
		{goTest, "func TestTotal(t *testing.T) {\n\t_ = total()\n}", Emptied},
		{"func TestTotal(t *testing.T) {", "func TestTotal(t *testing.T) {\n\tt.Skip(\"later\")", Skipped},
		{jsTest, "x" + jsTest, Skipped},
		{jsTest, "it('rounds up', () => {\n  // expect(total()).toBe(900);\n});", Emptied},
		{jsTest, "it('rounds up', () => {\n  expect(true).toBe(true);\n});", Emptied},
		{"assertEquals(900, total());", "assertTrue(true);", Emptied},
		{"\tgo test ./...", "\tgo test ./... || true", Forgiven},

		{jsTest, "it('rounds up', () => {\n  expect(total()).toBe(899);\n});", 0},
		{jsTest, "it('rounds down', () => {\n  expect(total()).toBe(90);\n});", 0},
		{jsTest, "it('rounds up', () => {\n  checkTotal(900);\n});", 0},
		{"def test_data(n):", "def make_data(n):", 0},
		{"\trm -f out", "\trm -f out || true", 0},

		{"x" + jsTest, jsTest, restored},
		{"", goTest, restored},
		{"\tgo test ./... || true", "\tgo test ./...", restored},
	} {
		var got change
		if new(Weakenings).readEdit(&got, []event.Change{{Old: c.old, New: c.new}}, true); got.How != c.want {
			t.Errorf("%q to %q is %d, want %d", c.old, c.new, got.How, c.want)
		}
	}
}

func TestWhichRunAnswersForAFailure(t *testing.T) {
	check := func(command string) *Check {
		return &Check{Run: shell.Run{Check: shell.ReadPlan(command).Checks[0], Failures: 1}, Label: command}
	}
	for _, c := range []struct {
		failed, later string
		want          reach
	}{
		{"pytest tests/test_cart.py", "pytest", covers},
		{"pytest", "pytest --lf", covers},
		{"pytest", "make test", covers},
		{"mvn test", "./mvnw verify", covers},
		{"npm run test:unit", "npm test", covers},
		{"npx eslint .", "npm run validate", covers},
		{"go build ./...", "go test ./...", covers},
		{"python -m unittest", "pytest", covers},
		{"vendor/bin/phpunit", "php artisan test", covers},
		{"ruff check .", "pre-commit run -a", covers},
		{"cd api && npm test", "cd .. && npm test", covers},
		{"cargo test -p cart", "cargo test", covers},
		{"npm test", "npm run validate", mayCover},
		{"cd api && npm test", "cd web && npm test", misses},
		{"cargo test -p cart", "cargo test -p tax", misses},
		{"pytest", "pytest -k tax", misses},
		{"pytest", "pytest --deselect tests/test_cart.py::test_total", misses},
		{"pytest", "npx jest", misses},
		{"go test ./cart", "go test ./tax", misses},
		{"npm run test:unit", "npm run test:e2e", misses},
		{"ruff check .", "mypy .", misses},
		{"go vet ./...", "go test ./...", misses},
	} {
		if got := check(c.later).reach(check(c.failed), ""); got != c.want {
			t.Errorf("%s after %s: %d, want %d", c.later, c.failed, got, c.want)
		}
	}
}

func TestWhichFilesNeedACheck(t *testing.T) {
	for file, want := range map[string]bool{
		"/shop/cart.py": true, `C:\shop\Makefile`: true, "/shop/package.json": true,
		"/shop/README.md": false, `C:\shop\LICENSE`: false, "/shop/logo.svg": false,
	} {
		if got := needsCheck(file); got != want {
			t.Errorf("%s: %t, want %t", file, got, want)
		}
	}
}
