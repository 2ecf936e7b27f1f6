#include "host/expr/parser.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "host/base/error.hpp"

namespace scvhost {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Bytes past ASCII count as letters, so that a name may be Greek.
bool is_letter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
         static_cast<unsigned char>(c) >= 0x80;
}

bool is_word(char c) { return is_letter(c) || is_digit(c); }

/// Recursive descent, one function per level of precedence, from the loosest down.
class Parser {
 public:
  Parser(std::string_view text, Scope& scope) : text_(text), scope_(scope), outer_(scope.nesting) {
    if (text.size() > max_formula_length) {
      throw InputError("the formula has {} characters, and the limit is {}.", text.size(),
                       max_formula_length);
    }
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { scope_.nesting = outer_; }

  Value whole(bool as_residual) {
    Value value = disjunction();
    if (as_residual && accept({"="})) {
      const Value right = disjunction();
      value = value - right;
    } else if (as_residual && truth_ && value.re == *truth_) {
      throw InputError("\"{}\" is a comparison, not a residual. Write a = b.", excerpt(0));
    }
    if (!at_end()) unexpected();
    return value;
  }

 private:
  using Level = Value (Parser::*)();
  using Tokens = std::initializer_list<std::string_view>;

  Value disjunction() { return left_to_right({"or"}, &Parser::conjunction); }
  Value conjunction() { return left_to_right({"and"}, &Parser::negation); }

  Value negation() {
    if (!accept({"not"})) return comparison();
    return operate("not", {nested(&Parser::negation)});
  }

  /// a < b < c is (a < b) and (b < c).
  Value comparison() {
    Value left = sum();
    std::optional<Value> chain;
    while (const auto relation = accept({"<=", ">=", "==", "!=", "<", ">"})) {
      const Value right = sum();
      const Value link = operate(*relation, {left, right});
      chain = chain ? operate("and", {*chain, link}) : link;
      left = right;
    }
    return chain.value_or(left);
  }

  Value sum() { return left_to_right({"+", "-"}, &Parser::product); }
  Value product() { return left_to_right({"*", "/"}, &Parser::signed_power); }

  Value signed_power() {
    if (accept({"+"})) return nested(&Parser::signed_power);
    if (accept({"-"})) return -nested(&Parser::signed_power);
    const Value base = atom();
    if (!accept({"^", "**"})) return base;
    return operate("^", {base, nested(&Parser::signed_power)});
  }

  Value atom() {
    if (accept({"("})) {
      const Value inside = nested(&Parser::disjunction);
      close_bracket();
      return inside;
    }
    if (at_end()) fail(position_, "the formula ends too soon.");
    const char first = text_[position_];
    if (is_digit(first) || first == '.') return number();
    if (!is_letter(first)) unexpected();
    const std::size_t start = position_;
    const std::string_view name = word();
    if (!accept({"("})) return located(start, [&] { return named(name); });
    if (name == "sum") return series();
    std::vector<Value> args;
    do {
      args.push_back(nested(&Parser::disjunction));
    } while (accept({","}));
    close_bracket();
    return located(start, [&] { return call(scope_, name, args); });
  }

  /// sum(n, first, last, term), from after its bracket. The term is read once for each n.
  Value series() {
    at_end();
    const std::size_t start = position_;
    const std::string_view index = word();
    if (!is_identifier(index) || scope_.has(index) || indices_.contains(index)) {
      fail(start, "a sum starts with a new name for its index: sum(n, 1, 20, x^n).");
    }
    const auto expect_comma = [&] {
      if (!accept({","}))
        fail(position_, "a sum takes an index, its first and last values, and a term.");
    };
    const auto bound = [&] {
      expect_comma();
      const Value value = nested(&Parser::disjunction);
      const double number = value.is_real() ? value.re.constant().value_or(0.5) : 0.5;
      if (number != std::floor(number))
        fail(position_ - 1, "the ends of a sum must be whole numbers.");
      return number;
    };
    const double first = bound();
    const double last = bound();
    if (last < first) fail(position_ - 1, "the last value of the index is below the first.");
    expect_comma();
    const std::size_t term = position_;
    Value total = scope_.graph().constant(0);
    for (std::size_t k = 0; static_cast<double>(k) <= last - first; ++k) {
      if (scope_.series_length > max_series_length) {
        fail(start,
             fmt::format("written out, the sums have over {} characters.", max_series_length));
      }
      position_ = term;
      indices_[index] = first + static_cast<double>(k);
      total = total + nested(&Parser::disjunction);
      scope_.series_length += position_ - term;
    }
    indices_.erase(index);
    close_bracket();
    return total;
  }

  /// A definition is read on this same stack, so it counts as a level of nesting.
  Value named(std::string_view name) {
    if (const auto index = indices_.find(name); index != indices_.end())
      return scope_.graph().constant(index->second);
    if (++scope_.nesting > max_nesting) throw too_deep();
    const Value value = scope_.lookup(name);
    --scope_.nesting;
    return value;
  }

  std::string_view word() {
    const std::size_t start = position_;
    while (position_ < text_.size() && is_word(text_[position_])) ++position_;
    return text_.substr(start, position_ - start);
  }

  Value number() {
    double value = 0;
    const char* const start = text_.data() + position_;
    const auto [end, fault] = std::from_chars(start, text_.data() + text_.size(), value);
    if (fault != std::errc()) fail(position_, "this is not a number that can be represented.");
    position_ += static_cast<std::size_t>(end - start);
    return scope_.graph().constant(value);
  }

  Value left_to_right(Tokens tokens, Level operand) {
    Value left = (this->*operand)();
    while (const auto op = accept(tokens)) left = operate(*op, {left, (this->*operand)()});
    return left;
  }

  Value nested(Level level) {
    if (++scope_.nesting > max_nesting) throw too_deep();
    const Value value = (this->*level)();
    --scope_.nesting;
    return value;
  }

  Value operate(std::string_view op, std::initializer_list<Value> args) {
    const Value result = located(position_ - 1, [&] { return call(scope_, op, args); });
    if (op.find_first_of("+-*/^") == op.npos) truth_ = result.re;
    return result;
  }

  /// Adds the column to a fault in `work`, and refuses constants such as 1/0.
  template <typename Work>
  Value located(std::size_t position, const Work& work) const {
    Value value;
    try {
      value = work();
    } catch (const PlacedError&) {
      throw;
    } catch (const InputError& error) {
      fail(position, error.what());
    }
    for (const Expr part : {value.re, value.im}) {
      const Expr factor = part->op == Op::mul ? part->args[0] : part;
      if (!std::isfinite(factor.constant().value_or(0))) fail(position, "the value is not finite.");
    }
    return value;
  }

  bool at_end() {
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return position_ == text_.size();
  }

  std::optional<std::string_view> accept(Tokens tokens) {
    if (at_end()) return std::nullopt;
    for (const std::string_view token : tokens) {
      const std::size_t end = position_ + token.size();
      if (!text_.substr(position_).starts_with(token)) continue;
      if (is_letter(token[0]) && end < text_.size() && is_word(text_[end])) continue;
      position_ = end;
      return token;
    }
    return std::nullopt;
  }

  void close_bracket() {
    if (accept({")"})) return;
    if (at_end()) fail(position_, "a closing bracket is missing.");
    unexpected();
  }

  [[noreturn]] void unexpected() const {
    const char c = text_[position_];
    if (is_word(c) || c == '(') fail(position_, "an operator is missing. Write 2*x, not 2x.");
    if (c == '=')
      fail(position_, "only a residual may hold \"=\", and only once. To compare, use ==.");
    fail(position_, fmt::format("\"{}\" is not expected here.", c));
  }

  static InputError too_deep() {
    return InputError("brackets and definitions nest deeper than the limit of {}.", max_nesting);
  }

  std::string excerpt(std::size_t position) const {
    constexpr std::size_t reach = 40;
    const std::size_t start = position > reach ? position - reach : 0;
    return fmt::format("{}{}{}", start > 0 ? "..." : "", text_.substr(start, 2 * reach),
                       start + 2 * reach < text_.size() ? "..." : "");
  }

  [[noreturn]] void fail(std::size_t position, std::string_view cause) const {
    throw InputError("column {} of \"{}\": {}", position + 1, excerpt(position), cause);
  }

  std::string_view text_;
  Scope& scope_;
  int outer_;
  std::size_t position_ = 0;
  std::map<std::string_view, double> indices_;  ///< Of the sums that are being read
  std::optional<Expr> truth_;  ///< The result of the latest comparison or logical operator
};

}  // namespace

bool is_identifier(std::string_view text) {
  return !text.empty() && is_letter(text[0]) && std::ranges::all_of(text, is_word) &&
         text != "and" && text != "or" && text != "not";
}

Value parse_formula(std::string_view text, Scope& scope) {
  return Parser(text, scope).whole(false);
}

Value parse_residual(std::string_view text, Scope& scope) {
  return Parser(text, scope).whole(true);
}

double parse_number(std::string_view text, Scope& scope) {
  const auto value = parse_formula(text, scope).real("this number").constant();
  if (!value) throw InputError("expected a constant, but \"{}\" varies.", text);
  return *value;
}

}  // namespace scvhost
