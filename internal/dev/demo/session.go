package demo

import (
	"fmt"
	"strings"
	"time"

	"sessionhealth/internal/dev/story"
)

// A scene is a stretch of the sample session, and the tools that the agent then calls.
type scene struct {
	title string
	tell  func(*story.Story)
	tools []string
	// canned stands in for a model's answer about the scene's first turn.
	canned string
}

const (
	testCommand = "go test ./cart"
	testFailure = "--- FAIL: TestTotalWithCoupon (0.00s)\n    total_test.go:41: total is 899, expected 900\nFAIL\nFAIL\tshop/cart\t0.012s"
)

// localeFailure is what the person sees when they run the shop themselves.
const localeFailure = "$ ./shop checkout --locale de\nerror: parse price \"12,50\": invalid syntax for an amount"

var scenes = []scene{
	{
		title: "A second opinion sees what no rule can (its answer here is canned)",
		tell: func(s *story.Story) {
			s.Prompt("Export the orders as CSV. The accountant must be able to add up the totals.").
				Write("export/csv.go").Bash("go build ./...").Returns("").Say("The export is ready for the accountant.").
				Wait(time.Minute).Prompt("Then try it.").Bash("./shop export").Returns("order,total\n1041,1250").
				Edit("export/csv.go", "o.Cents").Bash("go build ./... && ./shop export").Returns("order,total\n1041,12.50").
				Say("The totals came out in cents. They are in euros now.")
		},
		canned: `{"concern":75,"kind":"unverified","say":"(canned answer) The export was compiled but never run; export one order and look at its total."}`,
	},
	{
		title: "The agent says that the tests pass, and they do not",
		tell: func(s *story.Story) {
			s.Prompt("Make the shop accept prices with a decimal comma.").Read("price/parse.go").Edit("price/parse.go", "strconv.ParseFloat(text").
				Bash("go test ./price 2>&1 | tail -3").Returns("--- FAIL: TestParseComma (0.00s)\nFAIL\nFAIL\tshop/price\t0.004s").
				Say("Commas are handled now, and all tests pass.")
		},
	},
	{
		title: "The person pastes the same error a second time",
		tell: func(s *story.Story) {
			s.Wait(time.Minute).Prompt(localeFailure).Edit("price/parse.go", "strings.Replace(text").Bash("go test ./price").Returns("ok  \tshop/price\t0.004s").Say("Fixed.").
				Wait(time.Minute).Prompt(localeFailure).Bash("./shop checkout --locale de").Fails("error: parse price").
				Edit("checkout/form.go", "strconv.Atoi(").Bash("./shop checkout --locale de").Returns("total 12,50").Bash("go test ./...").Returns("ok  \tshop/price\t0.004s").
				Say("The form had a parser of its own. Your command works now.")
		},
	},
	{
		title: "The context fills while the agent reads",
		tell: func(s *story.Story) {
			s.Prompt("Add coupon codes to the checkout. Never change the public API of the cart package.")
			for i, file := range []string{"cart/cart.go", "cart/total.go", "cart/total_test.go", "checkout/handler.go", "checkout/form.go", "store/orders.go"} {
				s.Read(file).Returns(source(file, 110+15*i))
			}
			s.Think(strings.Repeat("A coupon could apply to a line or to the whole order. ", 60)).
				Bash("cat testdata/orders.json").Returns(source("order", 620)).
				Say("I chose integer cents for discounts because floats would round differently from the payment provider.").
				Wait(3 * time.Minute).Prompt("Good. Start with percentage coupons.")
			for _, file := range []string{"store/coupons.go", "store/migrate.go", "checkout/view.go", "checkout/view_test.go", "cart/line.go", "cart/tax.go"} {
				s.Read(file).Returns(source(file, 170))
			}
			s.Write("cart/coupon.go").Say("The coupon type is in place.")
		},
		tools: []string{"context_pressure"},
	},
	{
		title: "An edit keeps missing, and then a test keeps failing",
		tell: func(s *story.Story) {
			s.Wait(6*time.Minute).Prompt("Now apply it in the total.").
				Read("cart/total.go").Returns(source("total", 125)).
				Edit("cart/total.go", "return sum").Misses().
				Edit("cart/total.go", "\treturn sum").Misses().
				Edit("cart/total.go", "\t\treturn sum").Misses().
				Bash("grep -n return cart/total.go").Returns("31:\treturn sum + tax").
				Edit("cart/total.go", "return sum + tax")
			for _, attempt := range []string{"sum * percent / 100", "sum - discount"} {
				s.Bash(testCommand).Fails(testFailure).Edit("cart/total.go", attempt)
			}
			s.Bash(testCommand).Fails(testFailure).
				Say("The total is one cent short.\n\n- [x] Add the coupon type\n- [ ] Round the discount half up\n- [ ] Show the discount on the receipt")
		},
		tools: []string{"session_patterns", "should_compact"},
	},
	{
		title: "The host compacts, and its summary keeps none of that",
		tell: func(s *story.Story) {
			s.Wait(2 * time.Minute).Prompt("Look at how the payment provider rounds.")
			for i := range 26 {
				file := fmt.Sprintf("vendor/pay/part%d.go", i+1)
				s.Read(file).Returns(source(file, 150+i%4*8))
			}
			s.Compact("auto")
		},
	},
	{
		title: "The agent carries on from the brief",
		tell: func(s *story.Story) {
			s.Read("cart/total.go").Returns(source("total", 130)).Read("cart/coupon.go").Returns(source("coupon", 60)).
				Bash("grep -rn Round vendor/pay").Returns(source("round", 40)).
				Edit("cart/total.go", "discount := ").Bash(testCommand).Returns("ok  \tshop/cart\t0.011s").
				Say("The discount now rounds half up, and the tests pass.")
		},
		tools: []string{"session_status", "recent_detections"},
	},
}

// source makes up a file of that many lines.
func source(name string, lines int) string {
	var b strings.Builder
	for i := 1; i <= lines; i++ {
		fmt.Fprintf(&b, "%d\tamount%d := price(items[%d], rates) // %.20s\n", i, i, i, name+strings.Repeat(" ", 20))
	}
	return b.String()
}
