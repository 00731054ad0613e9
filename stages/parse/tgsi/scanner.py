"""A position in TGSI text, where line breaks mean no more than other white space.

It goes by characters: compiled, that is quicker than a regular expression, and nothing has to be
built before the first shader is read.
"""

from typing import Final

from slotwise.artifacts.errors import ShaderError

_LONGEST_NUMBER: Final = 20  # digits
_LONGEST_QUOTE: Final = 30


class Scanner:
    def __init__(self, text: str) -> None:
        """The text is in capitals."""
        self.text = text + "\0"  # which ends every loop below
        self.end = len(text)
        self.position = 0  # just behind what has been read
        self._counted = 0
        self._line = 1

    def line(self) -> int:
        if self.position >= self._counted:
            self._line += self.text.count("\n", self._counted, self.position)
        else:
            self._line -= self.text.count("\n", self.position, self._counted)
        self._counted = self.position
        return self._line

    def ahead(self) -> int:
        """Where the next token starts."""
        text, at = self.text, self.position
        while not ord("!") <= ord(text[at]) <= ord("~"):
            if text[at] != " " and not text[at].isspace():
                break
            at += 1
        return at

    def sees(self, sign: str) -> bool:
        return ord(self.text[self.ahead()]) == ord(sign[0])

    def take(self, sign: str) -> bool:
        at = self.ahead()
        found = ord(self.text[at]) == ord(sign[0])
        if found:
            self.position = at + 1
        return found

    def expect(self, sign: str) -> None:
        if not self.take(sign):
            raise self.unexpected(f"`{sign}`")

    def word(self) -> str:
        """Letters, digits and underscores; empty if there are none."""
        text = self.text
        start = end = self.ahead()
        while _is_letter(ord(text[end])) or _is_digit(ord(text[end])) or text[end] == "_":
            end += 1
        if end > start:
            self.position = end
        return text[start:end]

    def expect_word(self, what: str) -> str:
        word = self.word()
        if not word:
            raise self.unexpected(what)
        return word

    def number(self) -> int:
        """-1 if there is none."""
        text = self.text
        start = end = self.ahead()
        value = 0
        while _is_digit(ord(text[end])):
            if end - start == _LONGEST_NUMBER:
                raise self.error("the number is too long", start)
            value = 10 * value + ord(text[end]) - ord("0")
            end += 1
        if end == start:
            return -1
        self.position = end
        return value

    def expect_number(self) -> int:
        number = self.number()
        if number < 0:
            raise self.unexpected("a number")
        return number

    def number_in(self, opener: str, closer: str) -> int:
        """-1 if the opener does not follow."""
        if not self.take(opener):
            return -1
        number = self.expect_number()
        self.expect(closer)
        return number

    def run_end(self, start: int, limit: int) -> int:
        """Of the characters from `start` on that are neither white space nor a comma."""
        text, end = self.text, start
        while end < limit and ord(text[end]) > ord(" ") and text[end] != ",":
            end += 1
        return end

    def unexpected(self, what: str) -> ShaderError:
        at = self.ahead()
        if at == self.end:
            return self.error_behind(f"expected {what}, but the text ends")
        found = self.text[at : min(at + _LONGEST_QUOTE, self.end)].split()[0]
        return self.error(f"expected {what}, not `{found}`", at)

    def error(self, cause: str, position: int) -> ShaderError:
        """Points at the first token from `position` on."""
        self.position = position
        self.position = self.ahead()
        return self.error_behind(cause)

    def error_at_word(self, cause: str, word: str) -> ShaderError:
        """Points at the word just read."""
        return self.error(cause, self.position - len(word))

    def error_behind(self, cause: str) -> ShaderError:
        """Points just behind what has been read."""
        column = self.position - self.text.rfind("\n", 0, self.position)
        return ShaderError(cause, self.line(), column)


def _is_letter(code: int) -> bool:
    return ord("A") <= code <= ord("Z")


def _is_digit(code: int) -> bool:
    return ord("0") <= code <= ord("9")
