# Phrases that any template may name. A domain's own phrase or parameter of the same name comes first.
hello: [Hello, Hi, Hi there, Hello there, Hey, "Yes, hello", "Oh, hi"]
okay: [OK, Okay, All right, Right, Very well, I see, Got it, Understood]
great: [Great, Perfect, Lovely, Wonderful, Excellent, Brilliant, Good, Super, Fantastic]
sure: [Sure, Certainly, Of course, Absolutely, No problem, By all means, Gladly]
sorry: ["Sorry,", "I'm sorry,", "I'm afraid", "Unfortunately,", "I'm sorry, but", "Sadly,", "Apologies,"]
thanks: [Thanks, Thank you, Thanks a lot, Thank you very much, Many thanks, Thanks so much]
bye: [Bye, Goodbye, Bye now, Bye for now, Take care, Have a good day, All the best]
please: [", please", "", ""]
