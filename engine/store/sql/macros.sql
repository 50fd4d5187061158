-- A sum that is unknown as soon as one part is.
CREATE MACRO known_sum(amount) AS CASE WHEN count(amount) = count(*) THEN sum(amount) END;
