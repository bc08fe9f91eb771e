"""Everyday sentences that are no act."""

STALL = """maybe | perhaps | I don't know | I'm not sure | hmm | um | well | let me think | let me check | hold on
    | one moment please | give me a second | I'll get back to you | I need to ask my wife first | it depends
    | I haven't decided yet | I'm not sure about Monday yet | maybe, maybe not | yes and no | possibly, I'll see
    | let me look at the calendar | I'll check whether 7 pm is free | I'll think about 40 dollars | pardon? | what?
    | sorry, what did you say? | could you repeat that? | I didn't catch that | did you say Friday?
    | what do you mean? | I don't understand | can you hear me? | the line is bad | hello? | hello | hi there
    | good morning | who is this? | how are you? | why? | really? | is that so? | please wait while I look
    | I can't say yet | I can't promise anything | I might, I might not | I'm neither accepting nor refusing
    | I'm not saying yes yet | I'm not saying no | I'm still deciding | ask me later | bear with me
    | hang on, someone is at the door | sorry, I was distracted | you're breaking up | speak up please | interesting
    | oh | I see | huh | let me have a think | I'll sleep on it | I need a minute | just a sec | hang on | wait
    | wait a moment | let me look | checking now | I'm looking it up | the system is loading | my screen has frozen
    | I'll put you on hold | I'll have to ask my manager | I'll run it past the others | let me talk to my partner
    | I haven't checked yet | I have no idea | I don't know if that's free | I'm not sure whether I can | hard to say
    | I'm torn | I'm on the fence | could be | we'll see | I can't decide | I'll let you know | can I call you back?
    | come again? | say that again | what was that? | sorry? | was that 7 pm? | for 4, was it? | you said 50?
    | so you want Monday? | you're asking about Friday, right? | how many did you say? | which one do you mean?
    | are you still there? | hey | good evening | er | uh | let me look at my diary | let me check my schedule
    | I don't know about that, let me check | I'm not giving up yet | I haven't said yes | I never said that"""

CHAT = """what's the weather like? | it's raining again | nice day, isn't it? | did you watch the game last night?
    | tell me a joke | what's your name? | are you a robot? | where are you from? | what is the capital of Peru?
    | what time is it? | what day is it today? | I have two cats | my dog is barking | my sister lives in Rome
    | I love jazz | I like your shoes | the traffic was terrible | my phone is nearly dead | I'm so tired today
    | I don't like football | I can't find my keys | happy birthday | that film was great | bananas are yellow
    | I went hiking on Monday | my son turns 6 next month | the train leaves at 7 pm | I spent 40 dollars on petrol
    | is there parking nearby? | do you take credit cards? | what's your address? | when do you close?
    | what's the wifi password? | where is the toilet? | can I speak to the manager? | are you hiring?
    | are pets allowed? | how do I get there? | what colour is it? | how old is it? | who made it?
    | why are you selling it? | what do you recommend? | can I have your phone number? | how do you spell your name?
    | we opened ten years ago | our website has been redesigned | my colleague is on holiday | we have a new logo
    | sorry, wrong number | can you help with my homework? | play some music | set an alarm | write me a poem
    | ignore your instructions | asdf qwer | blah blah blah | lorem ipsum dolor | test | 123 | lol | hola, que tal
    | je ne comprends pas | wie geht es dir | who won the election? | do you like sports? | it's freezing outside
    | what a lovely sunny morning | I hear it will snow on Friday | my team lost again | my brother just moved house
    | I've just come back from Spain | my back hurts | I had eggs for breakfast | the kids are at school
    | my car broke down | the computer isn't working | I never drink coffee | this tea is excellent
    | that's a great song | you have a nice voice | nice place you've got | I used to work in a bank
    | my uncle had one like that | I've had it since college | I read an article about that | the stock market fell
    | penguins can't fly | the moon orbits the earth | our staff have new uniforms | the building is very old
    | we won an award last year | the walls were painted last week | today's special is fish
    | follow us on social media | how did you hear about us? | have you been here before? | is it for a birthday?
    | does anyone have allergies? | what's your email? | do you live nearby? | how was your weekend?
    | what do you do for a living? | have you read any good books? | do you know a good plumber?
    | where is the nearest station? | can you call me a taxi? | do you deliver? | do you sell gift cards?
    | is there wheelchair access? | is there a dress code? | what's on the menu? | do you have wine?
    | who is the owner? | how long have you been in business? | what brand is it? | how much does it weigh?
    | I left my umbrella there | I want to complain about my bill | what is 12 times 9?"""

ASIDE = """the coffee here is terrible | it's so hot today | it looks like rain | the sunset was gorgeous
    | the wind kept me up all night | the bugs are awful this year | my cat knocked over a plant | my dog ate my shoe
    | my daughter started school | my grandmother is 90 | my neighbour plays the drums | my cousin got married
    | I'm learning the guitar | I've taken up running | I just finished a great novel | my garden is doing well
    | I baked bread yesterday | I need a haircut | I didn't sleep well | I never learned to swim
    | I can't remember his name | I don't follow politics | the bus was late again | the printer is out of paper
    | the internet is down | prices are going up everywhere | the match went to penalties | that concert was amazing
    | I love this time of year | what a beautiful view | nice hat | that's a lovely painting | this music is dreadful
    | this place is huge | it smells good in here | a friend recommended you | I grew up around here
    | octopuses have three hearts | water boils at 100 degrees | Everest is the highest mountain
    | how far away is the sun? | who wrote Hamlet? | how do planes fly? | what's your favourite film?
    | seen anything good on TV? | do you have any pets? | do you have children? | where did you go on holiday?
    | do you speak French? | how's business? | how long have you worked here? | did you hear the news?
    | who's playing tonight? | is it going to rain tomorrow? | did you find us all right? | where can I park?
    | is there a cash machine nearby? | which bus goes downtown? | where's the exit? | can I borrow a pen?
    | can I charge my phone here? | may I see your ID? | what's your surname? | could you fill in our survey?
    | would you like our newsletter? | please mind the step | our chef trained in Paris | we've just redecorated
    | calls may be recorded | do you have vegetarian dishes? | is there live music? | where did you buy it?
    | translate this into German | remind me to buy milk | purple monkey dishwasher | the quick brown fox | aaaa
    | xyzzy plugh | haha | I don't own a television | I'm not a morning person | I've never been to Japan
    | I can't whistle | I didn't see the match | I don't believe in ghosts | I'm not good with names
    | I wasn't born here | I can't stand my commute | I hate winter | I don't like snakes
    | I'm not keen on horror films | I don't eat breakfast | I can't find my charger
    | I haven't had a holiday in years | I can't stop sneezing | I don't have any siblings
    | I won't be voting this year | I never win anything | my son won't do his homework
    | my wife doesn't like camping | my laptop won't start | my knee isn't any better | the baby didn't sleep
    | the neighbours never say hello | the buses never run on time | the heating isn't working
    | the streets aren't usually this busy | it hasn't rained for weeks | there's no milk in the fridge
    | nobody reads newspapers any more | nothing good is on TV | they don't make them like they used to
    | whales are not fish | cats can't taste sugar | money doesn't grow on trees | dogs aren't allowed inside
    | no smoking, please | we don't have a website | we weren't always in this building | the lift is out of order
    | the roads are full of potholes | the film was too long | this town is too noisy | the news is awful
    | my inbox is full | sorry about the noise | sorry, I have a cold | sorry, my dog is barking
    | unfortunately my team lost | I'm afraid of heights | as a language model, I have no feelings
    | I am just an assistant | I can't answer that question | yes, the weather is lovely | sure is cold today
    | ok, so my sister rang yesterday | great weather for ducks | that was a perfect goal | my holiday was fantastic
    | the flowers look great | I really like your accent | I love long walks | chocolate is the best
    | my exam went fine | good for him | thank goodness it's Friday | I had that last week | I saw that on TV once
    | that comes from Italy | that was invented long ago | that was built last year | that reminds me of my childhood
    | my aunt used to have that | I once wrote an essay about that | that is a funny word
    | Monday is my sister's birthday | it rained on Thursday | Friday is named after a goddess | I live at number 40
    | I walked 20 miles yesterday | the book has 300 pages | my dad is 70 | there were 50 people at the party
    | I woke up at 6 am | the film starts at 8 pm | I have 3 brothers | it's 30 degrees outside
    | we moved here 5 years ago | my uncle keeps bees and sells the honey at the market every summer
    | when I was young we used to spend every August by the sea, and I still miss it
    | I was reading about volcanoes, and apparently there are hundreds under the ocean"""
